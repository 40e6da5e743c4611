// When a task is due, in the reader's time zone.
import type { Summary } from '../types';
import { clockOf, fullDay, localDay, shortDay } from '../words';

export const REPEATS = ['never', 'daily', 'weekdays', 'weekly', 'monthly'] as const;

const HALF_A_DAY_MS = 12 * 3600_000;

interface Due {
  /** For a whole day its noon, so that it keeps its date in a nearby zone. */
  date: Date;
  /** Empty for a whole day. */
  clock: string;
}

export function dueOf({ due_at, due_start }: Summary): Due | undefined {
  if (!due_at) return undefined;
  const date = new Date(due_at);
  const isWholeDay = due_start?.length === 'YYYY-MM-DD'.length;
  return isWholeDay ? { date: new Date(date.getTime() + HALF_A_DAY_MS), clock: '' } : { date, clock: clockOf(date) };
}

export function isOverdue({ date, clock }: Due): boolean {
  return clock ? date < new Date() : localDay(date) < localDay(new Date());
}

export function shortDue(due: Due): string {
  return `${isOverdue(due) ? 'Overdue since' : 'Due'} ${shortDay(due.date)}`;
}

export function describeSchedule(memory: Summary): string | undefined {
  const due = dueOf(memory);
  return due && [fullDay(due.date), due.clock, memory.repeat !== 'never' && memory.repeat].filter(Boolean).join(', ');
}

/** The argument `due`, from a date field and a time field. */
export function dueArgument(day: string, clock: string): string {
  if (!day) return 'never';
  return clock ? (new Date(`${day}T${clock}`).toJSON() ?? day) : day;
}
