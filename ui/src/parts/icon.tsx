import { type IconNode, Lightbulb, Repeat2, Signpost, SquareCheck, StickyNote } from 'lucide';
import { h, type JSX } from 'preact';
import type { Category } from '../types';

export function Icon({ shape }: { shape: IconNode }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      {shape.map(([tag, attributes]) => h(tag, attributes))}
    </svg>
  );
}

const CATEGORY_SHAPES: Record<Category, IconNode> = {
  decision: Signpost,
  pattern: Repeat2,
  concept: Lightbulb,
  note: StickyNote,
  task: SquareCheck,
};

export function CategoryIcon({ category }: { category: Category }): JSX.Element {
  return (
    <span class="category" data-category={category} role="img" aria-label={category} title={category}>
      <Icon shape={CATEGORY_SHAPES[category]} />
    </span>
  );
}
