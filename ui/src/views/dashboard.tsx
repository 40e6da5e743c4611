import { CircleAlert, Folder, Globe, Plus, Sparkles } from 'lucide';
import type { JSX } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { useCell } from '../cell';
import { isLogClosed, recentCalls } from '../live';
import { newMemoryHref } from '../memory/panel';
import { Button } from '../parts/controls';
import { Empty, Page, Scroller, Section, When } from '../parts/page';
import { LinkRow, MemoryRow, Place } from '../parts/rows';
import { Overview } from '../projects';
import { useQuery } from '../query';
import { Attention } from '../review/attention';
import { go, listHref } from '../route';
import type { Change, Summary } from '../types';
import { hitRate, loadUsage, useUsage } from '../usage';
import { figure, memoriesOf } from '../words';
import { CHART_DAYS, Chart } from './chart';
import { loadChanges } from './timeline';

const SHOWN = 6;

const loadWritten = (): Promise<Change[]> => loadChanges('', 3 * SHOWN);

/** What the view needs for its first frame, beside the overview. */
export const DASHBOARD_LOADS = [loadWritten, loadUsage];

function Recent({ entries, otherwise }: { entries: [Summary, string][]; otherwise: string }): JSX.Element {
  const distinct = entries.filter(
    ([memory], index) => entries.findIndex(([other]) => other.id === memory.id) === index,
  );
  if (distinct.length === 0) return <p class="quiet blank">{otherwise}</p>;
  return (
    <div class="rows">
      {distinct.slice(0, SHOWN).map(([memory, time]) => (
        <MemoryRow key={memory.id} memory={memory} time={time}>
          <Place memory={memory} />
        </MemoryRow>
      ))}
    </div>
  );
}

/** Without the changes of what has since gone to the trash. `changes` are newest first. */
function lasting(changes: Change[]): Change[] {
  return changes.filter(({ memory }) => changes.find((other) => other.memory.id === memory.id)?.action !== 'trashed');
}

function Counts({ counts }: { counts: [string, string | number | undefined][] }): JSX.Element {
  return (
    <dl class="counts">
      {counts.map(([name, count]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{typeof count === 'number' ? figure(count) : (count ?? '–')}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Dashboard(): JSX.Element {
  const { projects, status, waiting } = useContext(Overview);
  const usage = useUsage();
  const written = useQuery(0, loadWritten);
  const recalls = useCell(recentCalls)?.filter(({ operation }) => ['recall', 'get_memory'].includes(operation));
  const hasLog = !useCell(isLogClosed);
  const global = status?.global_counts?.current ?? 0;
  const total = projects?.reduce((sum, project) => sum + (project.memories ?? 0), global);
  const recall = usage.value?.tools.find(({ tool }) => tool === 'recall');
  // The audit is the one slow request, so it does not compete with the first frame.
  const [isPainted, setPainted] = useState(false);
  useEffect(() => setPainted(true), []);
  const action = (
    <Button shape={Plus} shortcut="c" onClick={() => go(newMemoryHref(projects ?? []))}>
      New memory
    </Button>
  );
  if (written.value?.length === 0 && !waiting) {
    return (
      <Page title="Dashboard" actions={action}>
        <Empty shape={Sparkles} title="Your agents have saved nothing yet" command="lumen install">
          What they learn appears here as they work; <span class="unbroken">“lumen ui --demo”</span> shows how that
          looks. To connect them, run:
        </Empty>
      </Page>
    );
  }
  return (
    <Page title="Dashboard" actions={action}>
      <Scroller kind="padded">
        <Counts
          counts={[
            ['Memories', status && total],
            ['Projects', projects?.length],
            [`Recalls in ${CHART_DAYS} days`, usage.value && hasLog ? (recall?.calls ?? 0) : undefined],
            ['Found something', hitRate(recall)],
          ]}
        />
        {hasLog && (
          <Section
            title="Activity"
            aside={
              <span class="legend">
                <i class="writes" /> Writes <i class="recalls" /> Recalls
              </span>
            }
          >
            <Chart periods={usage.value?.periods ?? []} />
          </Section>
        )}
        <div class="columns">
          <Section title="Recently written">
            <When loaded={written}>
              {(changes) => (
                <Recent entries={lasting(changes).map(({ memory, at }) => [memory, at])} otherwise="Nothing yet." />
              )}
            </When>
          </Section>
          <Section title="Recently recalled">
            {recalls && (
              <Recent
                entries={recalls.flatMap(({ memories, at }) =>
                  memories.slice(0, 1).map((memory): [Summary, string] => [memory, at]),
                )}
                otherwise={
                  hasLog ? 'No agent has recalled anything lately.' : 'The server’s log is closed to this token.'
                }
              />
            )}
          </Section>
          <Section title="Needs attention">{isPainted && <Attention />}</Section>
          <Section title="Projects">
            <div class="rows">
              {projects
                ?.toSorted((a, b) => (b.memories ?? Infinity) - (a.memories ?? Infinity))
                .slice(0, 2 * SHOWN)
                .map(({ id, name, memories, error }) => (
                  <LinkRow
                    key={id}
                    href={listHref(id)}
                    shape={error ? CircleAlert : Folder}
                    aside={error ? 'Cannot be read' : memoriesOf(memories ?? 0)}
                  >
                    {name}
                  </LinkRow>
                ))}
              {status?.reaches_global && (
                <LinkRow href={listHref(null)} shape={Globe} aside={memoriesOf(global)}>
                  Global
                </LinkRow>
              )}
            </div>
          </Section>
        </div>
      </Scroller>
    </Page>
  );
}
