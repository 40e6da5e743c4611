import { Plus, SearchX, StickyNote } from 'lucide';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Arguments, call } from '../api';
import { dueOf, isOverdue, shortDue } from '../memory/schedule';
import { Button, Filter, optionsOf, SearchField, TagFilter } from '../parts/controls';
import { LongList, type Slice } from '../parts/long-list';
import { Empty, Page } from '../parts/page';
import { Importance, MemoryRow } from '../parts/rows';
import { usePlaceName, within } from '../projects';
import { go, memoryHref, useRoute } from '../route';
import type { Summary } from '../types';
import { memoriesOf } from '../words';
import { BulkBar } from './bulk';
import { CategoryFilter } from './search';

const MOST_HITS = 100;
const MOST_RETIRED_SEARCHED = 5000;
const FILTERS = ['category', 'min_importance', 'tags', 'state'];

/** Lists memories or, given a query, searches them. */
export async function loadMemories(question: Arguments, offset: number, limit: number): Promise<Slice<Summary>> {
  const { query, state, sort, ...filters } = question;
  // Recall leaves retired memories out, so those are matched here, by their titles, tags and first words.
  if (query && state) {
    const words = String(query).toLowerCase().split(/\s+/);
    const { items } = await loadMemories({ ...filters, state }, 0, MOST_RETIRED_SEARCHED);
    const hits = items.filter(({ title, tags, passage }) =>
      words.every((word) => `${title} ${tags} ${passage}`.toLowerCase().includes(word)),
    );
    return { items: hits.slice(offset), total: hits.length };
  }
  if (query) {
    const { hits } = await call<{ hits: Summary[] }>('recall', { ...filters, query, limit: MOST_HITS });
    return { items: hits.slice(offset), total: hits.length };
  }
  const page = await call<{ memories: Summary[]; total: number }>('list_memories', {
    ...filters,
    state,
    sort,
    offset,
    limit,
  });
  return { items: page.memories, total: page.total };
}

function DueTag({ task }: { task: Summary }): JSX.Element | null {
  const due = dueOf(task);
  return due ? <span class={isOverdue(due) ? 'tag warning' : 'tag due'}>{shortDue(due)}</span> : null;
}

function Filters({ isSearching }: { isSearching: boolean }): JSX.Element {
  const levels = ['2', '3', '4', '5'].map(
    (level) => [level, `Importance ${level}${level === '5' ? '' : '+'}`] as const,
  );
  const orders = [
    ['', isSearching ? 'Best match' : 'Last updated'],
    ['created', 'Newest'],
    ['oldest', 'Oldest'],
    ['importance', 'Most important'],
    ['used', 'Most recalled'],
    ['due', 'Due first'],
  ] as const;
  const states = [['', 'Current'] as const, ...optionsOf(['done', 'expired', 'superseded', 'trashed'])];
  return (
    <search class="toolbar">
      <SearchField label="Search" />
      <CategoryFilter />
      <Filter name="min_importance" label="Importance" options={[['', 'Any importance'], ...levels]} />
      <TagFilter />
      <Filter name="state" label="State" options={states} />
      <Filter name="sort" label="Order" options={isSearching ? orders.slice(0, 1) : orders} disabled={isSearching} />
    </search>
  );
}

export function List({ projectId }: { projectId: string | null }): JSX.Element {
  const { searchParams } = useRoute();
  const given = (name: string): string | null => searchParams.get(name)?.trim() || null;
  const filters = Object.fromEntries(FILTERS.map((name) => [name, given(name)]));
  const question = { ...within(projectId), ...filters, query: given('q'), sort: given('sort') };
  const [loaded, setLoaded] = useState<Slice<Summary>>();
  const [chosen, setChosen] = useState(new Map<string, Summary>());
  const lastToggled = useRef('');
  useLayoutEffect(() => setChosen(new Map()), [JSON.stringify(question)]);

  const toggle = (memory: Summary, withRange: boolean): void => {
    const items = loaded?.items ?? [];
    const ends = [memory.id, lastToggled.current].map((id) => items.findIndex((item) => item.id === id));
    const range = withRange && !ends.includes(-1) ? items.slice(Math.min(...ends), Math.max(...ends) + 1) : [memory];
    const next = new Map(chosen);
    for (const item of range) {
      if (chosen.has(memory.id)) next.delete(item.id);
      else next.set(item.id, item);
    }
    lastToggled.current = memory.id;
    setChosen(next);
  };

  const row = (memory: Summary): JSX.Element => (
    <div key={memory.id} class="selectable">
      <label>
        <input
          type="checkbox"
          aria-label={`Select ${memory.title}`}
          checked={chosen.has(memory.id)}
          onClick={(event) => toggle(memory, event.shiftKey)}
        />
      </label>
      <MemoryRow memory={memory}>
        {memory.weak && <span class="tag">weak match</span>}
        {!given('state') && <DueTag task={memory} />}
        <span class="tags">
          {memory.tags.slice(0, 3).map((tag) => (
            <span key={tag} class="tag clipped">
              {tag}
            </span>
          ))}
        </span>
        <Importance level={memory.importance} />
      </MemoryRow>
    </div>
  );

  const empty = [...FILTERS, 'q'].some(given) ? (
    <Empty shape={SearchX} title="No memory fits">
      Loosen a filter, or try other words.
    </Empty>
  ) : (
    <Empty
      shape={StickyNote}
      title="No memories yet"
      command={projectId ? 'lumen remember "We deploy on Fridays"' : 'lumen remember --scope global "I prefer tabs"'}
    >
      {projectId ? 'Agents save what they learn here.' : 'Every project reads these.'} Press C to write one, or run:
    </Empty>
  );

  return (
    <Page
      title={usePlaceName(projectId) || 'Project'}
      note={loaded && memoriesOf(loaded.total)}
      actions={
        <Button shape={Plus} shortcut="c" onClick={() => go(memoryHref({ id: 'new', project_id: projectId }))}>
          New memory
        </Button>
      }
    >
      <Filters isSearching={question.query !== null} />
      <LongList
        question={question}
        load={(offset, limit) => loadMemories(question, offset, limit)}
        row={row}
        empty={empty}
        onLoad={setLoaded}
      />
      {chosen.size > 0 && (
        <BulkBar
          memories={[...chosen.values()]}
          areRetired={['done', 'superseded', 'trashed'].includes(given('state') ?? '')}
          onDone={() => setChosen(new Map())}
        />
      )}
    </Page>
  );
}
