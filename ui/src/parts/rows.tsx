import type { IconNode } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { memoryHref, type Query, useParameter } from '../route';
import type { Summary } from '../types';
import { ago, clockOf, fullTime } from '../words';
import { CategoryIcon, Icon } from './icon';

export function Time({ time, showsClock }: { time: string; showsClock?: boolean }): JSX.Element {
  return (
    <time dateTime={time} title={fullTime(time)}>
      {showsClock ? clockOf(new Date(time)) : ago(time)}
    </time>
  );
}

export function Place({ memory }: { memory: Summary }): JSX.Element {
  return <span class="quiet clipped place">{memory.project ?? 'Global'}</span>;
}

export function Importance({ level }: { level: number }): JSX.Element {
  return (
    <span
      class="importance"
      data-level={level}
      role="img"
      aria-label={`importance ${level}`}
      title={`Importance ${level}`}
    />
  );
}

interface MemoryRowProps {
  memory: Summary;
  /** In place of the plain one. */
  title?: ComponentChildren;
  time?: string;
  showsClock?: boolean;
  query?: Query;
  /** A second line. */
  below?: ComponentChildren;
  /** Stands between the title and the time. */
  children?: ComponentChildren;
}

export function MemoryRow({ memory, title, time, showsClock, query, below, children }: MemoryRowProps): JSX.Element {
  const isOpen = useParameter('open') === memory.id;
  return (
    <a class="row" href={memoryHref(memory, query)} aria-current={isOpen ? 'true' : undefined}>
      <CategoryIcon category={memory.category} />
      <span class="title clipped" dir="auto">
        {title ?? memory.title}
      </span>
      {children}
      <Time time={time ?? memory.updated_at} showsClock={showsClock} />
      {below && <span class="below">{below}</span>}
    </a>
  );
}

export function LinkRow(props: {
  href: string;
  shape: IconNode;
  aside: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <a class="row" href={props.href}>
      <Icon shape={props.shape} />
      <span class="title clipped">{props.children}</span>
      <span class="quiet clipped">{props.aside}</span>
    </a>
  );
}

const FILLER = 'and are can did does for how the that this was what when where which why with'.split(' ');

/** Marks the words of `text` that begin as a word of the query does. */
export function Marked({ text, query }: { text: string; query: string }): ComponentChildren {
  const words = query.toLowerCase().match(/[\p{L}\p{N}]{3,}|\p{Script=Han}+/gu) ?? [];
  const starts = words
    .filter((word) => !FILLER.includes(word))
    .slice(0, 20)
    .map((word) => word.replace(/(?<=....)(ing|ie[ds]|ed|es|s|y)$/, ''));
  if (starts.length === 0) return text;
  const parts = text.split(new RegExp(`((?<![a-z])(?:${starts.join('|')})[a-z]*)`, 'iu'));
  return parts.map((part, index) => (index % 2 === 1 ? <mark key={index}>{part}</mark> : part));
}
