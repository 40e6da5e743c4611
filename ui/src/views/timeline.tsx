import { History } from 'lucide';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call } from '../api';
import { Button, ProjectFilter, SearchField, TimeField } from '../parts/controls';
import { LongList } from '../parts/long-list';
import { Empty, Page, Scroller, When } from '../parts/page';
import { MemoryRow, Place } from '../parts/rows';
import { inPlace, useChosenProject, usePlaceName, within } from '../projects';
import { useQuery } from '../query';
import { hrefWith, setQuery, useParameter } from '../route';
import type { Change } from '../types';
import { authorOf, dayName, endOfDay, figure, localDay, memoriesOf } from '../words';
import { loadMemories } from './list';

const CHANGES_AT_ONCE = 100;

/** `place` is a project's id, "global", or "" for everything. */
export async function loadChanges(place: string, limit: number): Promise<Change[]> {
  return (await call<{ changes: Change[] }>('history', { ...inPlace(place), limit })).changes;
}

function Day({ day, changes }: { day: string; changes: Change[] }): JSX.Element {
  return (
    <section>
      <header class="group">
        <h2>{dayName(new Date(`${day}T12:00`))}</h2>
        <span class="quiet spacer">{changes.length}</span>
        <a class="link" href={hrefWith({ as_of: day })}>
          Memory as of then
        </a>
      </header>
      {changes.map((change) => (
        <MemoryRow key={change.change + change.memory.id} memory={change.memory} time={change.at} showsClock>
          {change.memories > 1 && <span class="tag">and {figure(change.memories - 1)} more</span>}
          <span class="quiet clipped action">
            {change.action}
            <span class="optional"> by {authorOf(change)}</span>
          </span>
          <Place memory={change.memory} />
        </MemoryRow>
      ))}
    </section>
  );
}

function Changes({ place }: { place: string }): JSX.Element {
  const [limit, setLimit] = useState(CHANGES_AT_ONCE);
  const loaded = useQuery([place, limit], () => loadChanges(place, limit));
  return (
    <Scroller>
      <When loaded={loaded}>
        {(changes) =>
          changes.length === 0 ? (
            <Empty shape={History} title="Nothing has changed yet" command='lumen remember "We deploy on Fridays"'>
              Every save, edit and removal is listed here with its author.
            </Empty>
          ) : (
            <div class="rows">
              {[...Map.groupBy(changes, ({ at }) => localDay(new Date(at)))].map(([day, ofDay]) => (
                <Day key={day} day={day} changes={ofDay} />
              ))}
              {changes.length >= limit && (
                <Button kind="plain" onClick={() => setLimit(limit + CHANGES_AT_ONCE)}>
                  Show earlier changes
                </Button>
              )}
            </div>
          )
        }
      </When>
    </Scroller>
  );
}

function AsOf({ day, projectId }: { day: string; projectId: string | null }): JSX.Element {
  const [total, setTotal] = useState<number>();
  const question = { ...within(projectId), as_of: endOfDay(day), query: useParameter('q').trim() || null };
  return (
    <>
      <search class="toolbar">
        <SearchField label={`Search ${usePlaceName(projectId)} as it was`} />
        <span class="quiet">{total !== undefined && memoriesOf(total)}</span>
      </search>
      <LongList
        question={question}
        load={(offset, limit) => loadMemories(question, offset, limit)}
        row={(memory) => <MemoryRow key={memory.id} memory={memory} query={{ revision: memory.revision }} />}
        onLoad={(slice) => setTotal(slice.total)}
        empty={
          <Empty shape={History} title="Nothing as of that day">
            Choose a later day, or another project.
          </Empty>
        }
      />
    </>
  );
}

export function Timeline(): JSX.Element {
  const day = useParameter('as_of');
  const place = useParameter('project');
  const projectId = useChosenProject();
  const actions = (
    <>
      <ProjectFilter unchosen={day ? undefined : 'All projects'} />
      <span class="quiet optional">As of</span>
      <TimeField type="date" label="As of" value={day} onChange={(chosen) => setQuery({ as_of: chosen, q: null })} />
      {day && <Button onClick={() => setQuery({ as_of: null, q: null })}>Now</Button>}
    </>
  );
  return (
    <Page title="Timeline" actions={actions}>
      {day ? (
        projectId !== undefined && <AsOf day={day} projectId={projectId} />
      ) : (
        <Changes key={place} place={place} />
      )}
    </Page>
  );
}
