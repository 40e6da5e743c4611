// A memory as the editor's fields hold it.
import type { Arguments } from '../api';
import type { Memory } from '../types';
import { endOfDay, localDay } from '../words';
import { mergeText } from './merge';
import { dueArgument, dueOf } from './schedule';

const UNSCHEDULED = { dueDay: '', dueClock: '', repeat: 'never' };
const BLANK = { title: '', content: '', category: 'note', importance: '3', tags: '', expiry: '', ...UNSCHEDULED };
export type Fields = typeof BLANK;

/** What is typed, and the revision that the typing began from. */
export interface Draft {
  fields: Fields;
  base: Fields;
  revision: number;
}

export function draftOf(memory?: Memory): Draft {
  const due = memory && dueOf(memory);
  const fields = memory
    ? {
        title: memory.title,
        content: memory.content,
        category: memory.category,
        importance: String(memory.importance),
        tags: memory.tags.join(', '),
        expiry: memory.expires_at ? localDay(new Date(memory.expires_at)) : '',
        dueDay: due ? localDay(due.date) : '',
        dueClock: due?.clock ?? '',
        repeat: memory.repeat ?? 'never',
      }
    : BLANK;
  return { fields, base: fields, revision: memory?.revision ?? 0 };
}

function tagsIn(text: string): string[] {
  return text
    .split(',')
    .map((tag) => tag.trim())
    .filter(Boolean);
}

/** The arguments for the fields that have changed, and for no other. */
export function changesOf({ fields: typed, base, revision }: Draft): Arguments {
  const fields = typed.category === 'task' && typed.dueDay ? typed : { ...typed, ...UNSCHEDULED };
  const changed = (name: keyof Fields): string | undefined => (fields[name] === base[name] ? undefined : fields[name]);
  const [before, after] = [tagsIn(base.tags), tagsIn(fields.tags)];
  const some = (tags: string[]): string[] | undefined => (tags.length > 0 ? tags : undefined);
  const expiry = changed('expiry');
  return {
    title: changed('title'),
    content: changed('content'),
    category: changed('category'),
    importance: changed('importance'),
    [revision > 0 ? 'add_tags' : 'tags']: some(after.filter((tag) => !before.includes(tag))),
    remove_tags: some(before.filter((tag) => !after.includes(tag))),
    expires_at: expiry === undefined ? undefined : expiry ? endOfDay(expiry) : 'never',
    due:
      (changed('dueDay') ?? changed('dueClock')) === undefined
        ? undefined
        : dueArgument(fields.dueDay, fields.dueClock),
    repeat: changed('repeat'),
  };
}

/** The draft carried over to a later revision. Each side's changes are kept; in a one-line field, the draft's win. */
export function rebased({ fields, base }: Draft, latest: Memory): Draft {
  const theirs = draftOf(latest);
  const own = Object.entries(fields).filter(([name, value]) => value !== base[name as keyof Fields]);
  const added = tagsIn(theirs.fields.tags).filter((tag) => !tagsIn(base.tags).includes(tag));
  const merged = { ...theirs.fields, ...Object.fromEntries(own) };
  return {
    ...theirs,
    fields: {
      ...merged,
      tags: [...new Set([...tagsIn(merged.tags), ...added])].join(', '),
      content: mergeText(base.content, fields.content, theirs.fields.content),
    },
  };
}
