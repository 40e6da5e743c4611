import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { ProjectFilter, Segments } from '../parts/controls';
import { Page, Scroller } from '../parts/page';
import { Overview, useChosenProject } from '../projects';
import { go, hrefWith, useParameter } from '../route';
import { type Kind, useFindings } from './audit';
import { FindingList } from './findings';
import { Proposals } from './proposals';
import { Trash } from './trash';

const PAIRS: Kind[] = ['conflicts', 'duplicates'];
const OUTDATED: Kind[] = ['stale', 'expired'];

export function Review(): JSX.Element {
  const tab = useParameter('tab');
  const place = useParameter('project');
  const projectId = useChosenProject();
  const findings = useFindings(place);
  const { waiting } = useContext(Overview);
  const counted = (name: string, count?: number): string => (count ? `${name} ${count}` : name);
  const sum = (kinds: Kind[]): number => kinds.reduce((total, kind) => total + (findings.value?.[kind].count ?? 0), 0);
  const tabs = [
    ['', counted('Waiting', waiting)],
    ['conflicts', counted('Conflicts', sum(PAIRS))],
    ['stale', counted('Stale', sum(OUTDATED))],
    ['trash', 'Trash'],
  ] as const;
  return (
    <Page title="Review" actions={<ProjectFilter unchosen={tab === 'trash' ? undefined : 'All projects'} />}>
      <div class="toolbar">
        <Segments
          label="What to review"
          value={tab}
          options={tabs}
          onChange={(chosen) => go(hrefWith({ tab: chosen }))}
        />
      </div>
      {tab === 'trash' ? (
        projectId !== undefined && <Trash projectId={projectId} />
      ) : (
        <Scroller kind="padded slim">
          {tab === 'conflicts' ? (
            <FindingList loaded={findings} kinds={PAIRS} none="No memories contradict or repeat each other" />
          ) : tab === 'stale' ? (
            <FindingList loaded={findings} kinds={OUTDATED} none="Nothing has gone stale" />
          ) : (
            <Proposals place={place} />
          )}
        </Scroller>
      )}
    </Page>
  );
}
