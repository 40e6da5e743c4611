import { CalendarX, Copy, FileWarning, GitCompareArrows, type IconNode, Inbox } from 'lucide';
import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { When } from '../parts/page';
import { LinkRow } from '../parts/rows';
import { Overview } from '../projects';
import { countOf, memoriesOf } from '../words';
import { type Findings, useFindings } from './audit';

function linesOf(waiting: number, found: Findings): [number, IconNode, string, string, string][] {
  const { conflicts, duplicates, stale, expired } = found;
  return [
    [waiting, Inbox, '', countOf(waiting, 'change waits', 'changes wait'), 'for your approval'],
    [conflicts.count, GitCompareArrows, 'conflicts', countOf(conflicts.count, 'conflict'), 'to settle'],
    [duplicates.count, Copy, 'conflicts', countOf(duplicates.count, 'duplicate'), 'to merge'],
    [stale.count, FileWarning, 'stale', `${memoriesOf(stale.count)} may be stale`, 'cited code has changed'],
    [expired.count, CalendarX, 'stale', `${memoriesOf(expired.count)} expired`, 'out of recall'],
  ];
}

export function Attention(): JSX.Element {
  const { waiting = 0 } = useContext(Overview);
  return (
    <When loaded={useFindings('')}>
      {(found) => {
        const lines = found ? linesOf(waiting, found).filter(([count]) => count > 0) : [];
        if (lines.length === 0) return <p class="quiet blank">Nothing needs you.</p>;
        return (
          <div class="rows">
            {lines.map(([, shape, tab, text, aside]) => (
              <LinkRow key={text} href={tab ? `/review?tab=${tab}` : '/review'} shape={shape} aside={aside}>
                {text}
              </LinkRow>
            ))}
          </div>
        );
      }}
    </When>
  );
}
