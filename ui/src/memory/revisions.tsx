import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../parts/controls';
import { Diff } from '../parts/diff';
import { When } from '../parts/page';
import { Time } from '../parts/rows';
import { act, type Notice } from '../parts/toast';
import { useQuery } from '../query';
import type { MemoryRef, Revision } from '../types';
import { authorOf, capitalised, fullTime } from '../words';
import { callOn, restore as restoreMemories } from './changes';

const REVISIONS_AT_ONCE = 10;

function shownValue(field: string, value: string | number | null): string | number {
  return value && field.endsWith('_at') ? fullTime(String(value)) : (value ?? 'none');
}

function RevisionEntry(props: { revision: Revision; isOpen: boolean; children?: ComponentChildren }): JSX.Element {
  const { revision } = props;
  const isFirst = revision.revision === 1;
  return (
    <details class="revision" open={props.isOpen}>
      <summary>
        <span class="quiet">{revision.revision}</span>
        <span class="clipped spacer">
          {capitalised(revision.action)} <span class="quiet">by</span> {authorOf(revision)}
          {revision.branch && <span class="quiet"> on {revision.branch}</span>}
        </span>
        <Time time={revision.at} />
      </summary>
      {revision.fields?.map(({ field, from, to }) => (
        <p key={field}>
          <span class="quiet">{capitalised(field.replace('_', ' '))}</span>{' '}
          {!isFirst && `${shownValue(field, from)} → `}
          {shownValue(field, to)}
        </p>
      ))}
      <Diff diff={revision.diff} />
      {props.children}
    </details>
  );
}

interface HistoryProps {
  /** Names whose history it is. */
  subject: unknown;
  load: (limit: number) => Promise<{ revisions: Revision[] }>;
  restore: (revision: number) => Promise<Notice>;
  /** Only the revisions after this one are shown, open and without buttons. */
  after?: number;
}

/** Newest first. */
export function History({ subject, load, restore, after = 0 }: HistoryProps): JSX.Element {
  const [limit, setLimit] = useState(REVISIONS_AT_ONCE);
  const history = useQuery([subject, limit], () => load(limit));
  return (
    <When loaded={history}>
      {({ revisions }) => (
        <>
          {revisions
            .filter(({ revision }) => revision > after)
            .toReversed()
            .map((revision, index) => (
              <RevisionEntry
                key={revision.revision}
                revision={revision}
                isOpen={after > 0 || (index === 0 && revision.revision > 1)}
              >
                {after === 0 && index > 0 && revision.action !== 'removed' && (
                  <Button onClick={() => act(() => restore(revision.revision))}>Restore this revision</Button>
                )}
              </RevisionEntry>
            ))}
          {(revisions[0]?.revision ?? 0) > after + 1 && (
            <Button kind="plain" onClick={() => setLimit(2 * limit)}>
              Show earlier revisions
            </Button>
          )}
        </>
      )}
    </When>
  );
}

export function Revisions({ memory, after }: { memory: MemoryRef; after?: number }): JSX.Element {
  return (
    <History
      subject={memory.id}
      load={(limit) => callOn('history', memory, { limit })}
      restore={(revision) => restoreMemories([memory], revision)}
      after={after}
    />
  );
}
