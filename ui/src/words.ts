// Numbers, times and authors as people say them.

export function countOf(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

export function memoriesOf(count: number): string {
  return countOf(count, 'memory', 'memories');
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

const monthAndDay = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric' });
const wholeTime = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'short' });

export function shortDay(date: Date): string {
  return monthAndDay.format(date);
}

export function fullTime(time: string): string {
  return wholeTime.format(new Date(time));
}

export function ago(time: string): string {
  const date = new Date(time);
  const minutes = (Date.now() - date.getTime()) / 60_000;
  if (minutes >= 300 * 24 * 60) return date.toLocaleDateString('en', { month: 'short', year: 'numeric' });
  if (minutes >= 7 * 24 * 60 || minutes < -1) return shortDay(date);
  if (minutes >= 24 * 60) return `${Math.floor(minutes / (24 * 60))}d`;
  if (minutes >= 60) return `${Math.floor(minutes / 60)}h`;
  return minutes >= 1 ? `${Math.floor(minutes)}m` : 'now';
}

/** The day in the reader's time zone, as a date field has it. */
export function localDay(date: Date): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function endOfDay(day: string): string {
  return new Date(`${day}T23:59:59.999`).toJSON() ?? day;
}

export function dayName(date: Date): string {
  const yesterday = new Date();
  yesterday.setDate(yesterday.getDate() - 1);
  if (localDay(date) === localDay(new Date())) return 'Today';
  return localDay(date) === localDay(yesterday) ? 'Yesterday' : date.toLocaleDateString('en', { dateStyle: 'full' });
}

const DOORS: Record<string, string> = { cli: 'command line', mcp: 'an agent', http: 'HTTP' };

export function authorOf({ client, door }: { client: string; door: string }): string {
  return client || (DOORS[door] ?? door);
}
