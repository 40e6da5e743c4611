import { Search, SearchX } from 'lucide';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { useHits } from '../memory/finding';
import { Filter, optionsOf, ProjectFilter, SearchField } from '../parts/controls';
import { Empty, Page, Scroller, When } from '../parts/page';
import { Marked, MemoryRow, Place } from '../parts/rows';
import { inPlace } from '../projects';
import { useParameter } from '../route';
import { CATEGORIES, type Summary } from '../types';

export function CategoryFilter(): JSX.Element {
  return <Filter name="category" label="Category" options={[['', 'Any category'], ...optionsOf(CATEGORIES)]} />;
}

/** A passage is one line, in which fences and bold marks are only noise. */
function withoutMarkup(passage: string): string {
  return passage.replace(/(?<=^|\s)```\w*/g, '').replace(/(?<=^|\s)\*\*(\w[^*]*)\*\*(?![\w/])/g, '$1');
}

function Hits({ hits, query }: { hits: Summary[]; query: string }): JSX.Element {
  if (hits.length === 0) {
    return (
      <Empty shape={SearchX} title="Nothing fits">
        Try other words. Superseded, expired and trashed memories are in each project’s list.
      </Empty>
    );
  }
  const row = (hit: Summary): JSX.Element => (
    <MemoryRow
      key={hit.id + hit.project_id}
      memory={hit}
      title={<Marked text={hit.title} query={query} />}
      below={hit.passage !== hit.title && <Marked text={withoutMarkup(hit.passage ?? '')} query={query} />}
    >
      <Place memory={hit} />
    </MemoryRow>
  );
  const weak = hits.filter((hit) => hit.weak);
  return (
    <div class="rows">
      {hits.filter((hit) => !hit.weak).map(row)}
      {weak.length > 0 && <h2 class="group quiet">Weak matches</h2>}
      {weak.map(row)}
    </div>
  );
}

export function SearchView(): JSX.Element {
  const query = useParameter('q');
  const project = useParameter('project');
  const hits = useHits(query, {
    ...inPlace(project),
    category: useParameter('category') || null,
    limit: 20,
  });
  // The marks change with the hits, so that a key has the list painted once.
  const answered = useRef(query);
  if (hits.isFresh) answered.current = query;
  const isAnswered = query.trim() !== '' && (hits.isFresh || hits.value?.length);
  return (
    <Page title="Search">
      <search class="toolbar">
        <SearchField label="Search every project" takesFocus />
        <ProjectFilter unchosen="All projects" />
        <CategoryFilter />
      </search>
      <Scroller>
        {isAnswered ? (
          <When loaded={hits}>{(found) => <Hits hits={found} query={answered.current} />}</When>
        ) : (
          <Empty shape={Search} title="Ask as an agent would">
            A question, a few keywords or an error message. Lumen searches by words and by meaning.
          </Empty>
        )}
      </Scroller>
    </Page>
  );
}
