import { Activity, ArrowDownToLine, ArrowUpFromLine } from 'lucide';
import type { JSX } from 'preact';
import { useCell } from '../cell';
import { isLogClosed, recentCalls } from '../live';
import { Filter } from '../parts/controls';
import { Icon } from '../parts/icon';
import { Empty, Page, Scroller } from '../parts/page';
import { MemoryRow } from '../parts/rows';
import { usePlaceName } from '../projects';
import { useParameter } from '../route';
import type { Call } from '../types';
import { authorOf, clockOf } from '../words';

const SHOWN_MEMORIES = 3;
const OUTCOMES: Record<string, string> = { error: 'failed', proposed: 'waits for review' };

function Entry({ call }: { call: Call }): JSX.Element {
  const shown = call.memories.slice(0, SHOWN_MEMORIES);
  const more = call.ids.length - shown.length;
  return (
    <article class="call" data-wrote={call.wrote}>
      <header>
        <Icon shape={call.wrote ? ArrowDownToLine : ArrowUpFromLine} />
        <span class="clipped">{authorOf(call)}</span>
        <code>{call.operation}</code>
        {call.outcome !== 'ok' && <span class="tag">{OUTCOMES[call.outcome] ?? call.outcome}</span>}
        <span class="quiet clipped spacer">
          {usePlaceName(call.project_id || null)}
          {call.operation === 'recall' && call.outcome === 'ok' && call.ids.length === 0 && ' · nothing fitted'}
          {shown.length > 0 && more > 0 && ` · ${call.ids.length} memories`}
        </span>
        <time dateTime={call.at}>{clockOf(new Date(call.at), 'seconds')}</time>
      </header>
      {shown.map((memory) => (
        <MemoryRow key={memory.id} memory={memory} />
      ))}
    </article>
  );
}

export function Live(): JSX.Element {
  const kind = useParameter('kind');
  const calls = useCell(recentCalls)?.filter((call) => !kind || call.wrote === (kind === 'writes'));
  const isClosed = useCell(isLogClosed);
  const kinds = [
    ['', 'Writes and recalls'],
    ['writes', 'Writes'],
    ['reads', 'Recalls'],
  ] as const;
  return (
    <Page
      title="Live"
      note={<span class="live-dot">Every process</span>}
      actions={<Filter name="kind" label="Kind" options={kinds} />}
    >
      <Scroller>
        {isClosed ? (
          <Empty
            shape={Activity}
            title="The server’s log is closed to this token"
            command="lumen token add NAME --global"
          >
            It takes a token that reaches every project and global memory. Timeline still shows what is written.
          </Empty>
        ) : calls?.length === 0 ? (
          <Empty shape={Activity} title="All is quiet" command="lumen install">
            Each save and recall appears here as it happens. This command connects your agents.
          </Empty>
        ) : (
          <div class="rows">
            {calls?.map((call) => (
              <Entry key={call.number} call={call} />
            ))}
          </div>
        )}
      </Scroller>
    </Page>
  );
}
