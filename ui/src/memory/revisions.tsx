import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../parts/controls';
import { Diff } from '../parts/diff';
import { When } from '../parts/page';
import { Time } from '../parts/rows';
import { act } from '../parts/toast';
import { useQuery } from '../query';
import type { MemoryRef, Revision } from '../types';
import { authorOf, capitalised } from '../words';
import { callOn, restore } from './changes';

const REVISIONS_AT_ONCE = 10;

export function RevisionEntry(props: {
  revision: Revision;
  isOpen: boolean;
  children?: ComponentChildren;
}): JSX.Element {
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
          <span class="quiet">{capitalised(field.replace('_', ' '))}</span> {!isFirst && `${from ?? 'none'} → `}
          {to ?? 'none'}
        </p>
      ))}
      <Diff diff={revision.diff} />
      {props.children}
    </details>
  );
}

/** A memory's history, newest first. With `after`, only the later revisions, open and without buttons. */
export function Revisions({ memory, after = 0 }: { memory: MemoryRef; after?: number }): JSX.Element {
  const [limit, setLimit] = useState(REVISIONS_AT_ONCE);
  const history = useQuery([memory.id, limit], () => callOn<{ revisions: Revision[] }>('history', memory, { limit }));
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
                {after === 0 && index > 0 && (
                  <Button onClick={() => act(() => restore([memory], revision.revision))}>Restore this revision</Button>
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
