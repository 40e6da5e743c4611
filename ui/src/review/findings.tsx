import { CircleCheck } from 'lucide';
import type { JSX } from 'preact';
import { edit, trash } from '../memory/changes';
import { AnchorLine } from '../memory/details';
import { Button } from '../parts/controls';
import { Empty, When } from '../parts/page';
import { Place } from '../parts/rows';
import { act } from '../parts/toast';
import type { Loaded } from '../query';
import { go, memoryHref } from '../route';
import { capitalised } from '../words';
import { AUDITED, type Finding, type Findings, type Kind } from './audit';
import { Pair } from './pair';

function Stale({ finding: { memory, reason } }: { finding: Finding }): JSX.Element {
  return (
    <article class="card">
      <header>
        <a class="spacer" href={memoryHref(memory)} dir="auto">
          <strong>{memory.title}</strong>
        </a>
        <Place memory={memory} />
      </header>
      {reason ? (
        <p class="quiet">{capitalised(reason)}</p>
      ) : (
        memory.files?.map((anchor, index) => <AnchorLine key={index} anchor={anchor} />)
      )}
      <div class="buttons">
        <Button
          onClick={() =>
            act(() => edit(memory, reason ? { expires_at: 'never' } : { confirm: true }, 'It counts as current again.'))
          }
        >
          It still holds
        </Button>
        <Button onClick={() => go(memoryHref(memory, { edit: 1 }))}>Edit</Button>
        <Button onClick={() => act(() => trash([memory]))}>Move to the trash</Button>
      </div>
    </article>
  );
}

export function FindingList(props: { loaded: Loaded<Findings | undefined>; kinds: Kind[]; none: string }): JSX.Element {
  return (
    <When loaded={props.loaded}>
      {(findings) => {
        const shown = props.kinds.flatMap((kind) => findings?.[kind].shown ?? []);
        if (shown.length === 0) {
          return (
            <Empty shape={CircleCheck} title={props.none} command="lumen audit">
              This page checks the latest {AUDITED} memories of a project. To check them all, run:
            </Empty>
          );
        }
        return shown.map((finding) =>
          finding.other ? (
            <Pair
              key={finding.memory.id + finding.other.id}
              first={finding.memory}
              second={finding.other}
              relation={findings?.duplicates.shown.includes(finding) ? 'Duplicate' : 'Conflict'}
              reason={finding.reason ?? ''}
            />
          ) : (
            <Stale key={finding.memory.id + finding.reason} finding={finding} />
          ),
        );
      }}
    </When>
  );
}
