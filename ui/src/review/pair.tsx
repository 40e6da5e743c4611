// Two memories that contradict or repeat each other, and the ways to settle it.
import { Merge } from 'lucide';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call } from '../api';
import { keepOnly, merge } from '../memory/changes';
import { loadMemory } from '../memory/finding';
import { mergeText } from '../memory/merge';
import { Button } from '../parts/controls';
import { Markdown } from '../parts/markdown';
import { When } from '../parts/page';
import { act } from '../parts/toast';
import { useKept, Writing } from '../parts/writing';
import { useQuery } from '../query';
import { memoryHref } from '../route';
import type { Memory, Summary } from '../types';
import { authorOf, capitalised, fullTime } from '../words';

function Side({ memory, other }: { memory: Memory; other: Memory }): JSX.Element {
  const author = memory.history.at(-1);
  return (
    <div>
      <a href={memoryHref(memory)} dir="auto">
        <strong>{memory.title}</strong>
      </a>
      <Markdown text={memory.content === memory.title ? '' : memory.content} />
      <span class="quiet">
        {[memory.project ?? 'Global', author && authorOf(author), fullTime(memory.updated_at)]
          .filter(Boolean)
          .join(' · ')}
      </span>
      <Button onClick={() => act(() => keepOnly(memory, other))}>Keep this one</Button>
    </div>
  );
}

function Merging({ older, newer, onCancel }: { older: Memory; newer: Memory; onCancel: () => void }): JSX.Element {
  const both = `${newer.content}\n\n${older.content}`;
  const [{ base, text }, setDraft, dropDraft] = useKept(`merge.${older.id}.${newer.id}`, { base: both, text: both });
  const setText = (typed: string): void => setDraft({ base, text: typed });
  const submit = (event: Event): void => {
    event.preventDefault();
    void act(async () => {
      const [olderNow, newerNow] = await Promise.all([loadMemory(older), loadMemory(newer)]);
      const now = `${newerNow.content}\n\n${olderNow.content}`;
      if (now !== base) {
        setDraft({ base: now, text: mergeText(base, text, now) });
        throw new Error('one of them changed meanwhile. That change is now in your text: check it, and save again');
      }
      const merged = await merge(newerNow, olderNow, text);
      dropDraft();
      return merged;
    });
  };
  const cancel = (): void => {
    dropDraft();
    onCancel();
  };
  return (
    <form class="merging" onSubmit={submit}>
      <Writing text={text} takesFocus onText={setText} />
      <div class="buttons">
        <Button kind="main">Save as one memory</Button>
        <Button onClick={cancel}>Cancel</Button>
      </div>
    </form>
  );
}

interface PairProps {
  first: Summary;
  second: Summary;
  relation: string;
  reason: string;
}

export function Pair({ first, second, relation, reason }: PairProps): JSX.Element {
  const [isMerging, setMerging] = useState(false);
  const loaded = useQuery([first.id, second.id], () => Promise.all([loadMemory(first), loadMemory(second)]));
  const keepBoth = (): Promise<boolean> =>
    act(async () => {
      await call('dismiss', { ids: [first.id, second.id], project: first.project_id ?? second.project_id });
      return { text: 'Both are kept. They return here if either text changes.' };
    });
  return (
    <article class="card">
      <header>
        <span class="tag">{relation}</span>
        <strong>{capitalised(reason)}</strong>
      </header>
      <When loaded={loaded}>
        {([older, newer]) => (
          <>
            <div class="sides">
              <Side memory={older} other={newer} />
              <Side memory={newer} other={older} />
            </div>
            {isMerging ? (
              <Merging older={older} newer={newer} onCancel={() => setMerging(false)} />
            ) : (
              <div class="buttons">
                <Button onClick={keepBoth}>Keep both</Button>
                <Button shape={Merge} onClick={() => setMerging(true)}>
                  Merge
                </Button>
              </div>
            )}
          </>
        )}
      </When>
    </article>
  );
}
