// The graph for the keyboard and for screen readers.
import { SearchX } from 'lucide';
import type { JSX } from 'preact';
import { CategoryIcon } from '../parts/icon';
import { LongList } from '../parts/long-list';
import { Empty } from '../parts/page';
import { useParameter } from '../route';
import { countOf } from '../words';
import { type Node, neighboursOf } from './model';
import { nodeHref } from './overlays';

/** `question` names the choice of nodes. */
export function NodeList({ nodes, question }: { nodes: Node[]; question: unknown }): JSX.Element {
  const open = useParameter('open');
  return (
    <LongList
      question={question}
      version={nodes}
      load={async (offset, limit) => ({ items: nodes.slice(offset, offset + limit), total: nodes.length })}
      row={(node) => (
        <a key={node.id} class="row" href={nodeHref(node)} aria-current={node.id === open ? 'true' : undefined}>
          <CategoryIcon category={node.category} />
          <span class="title clipped" dir="auto">
            {node.title}
          </span>
          {node.state !== 'current' && <span class="tag">{node.state}</span>}
          <span class="quiet clipped place">{node.place.name}</span>
          <span class="quiet links">{countOf(new Set(neighboursOf(node)).size, 'link')}</span>
        </a>
      )}
      empty={
        <Empty shape={SearchX} title="No memory fits">
          Loosen a filter, or try other words.
        </Empty>
      }
    />
  );
}
