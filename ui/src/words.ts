// Numbers, times and authors as people say them. The first view does without Intl, which takes longer to set up than
// that view takes to draw.

export function figure(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function countOf(count: number, one: string, many = `${one}s`): string {
  return `${figure(count)} ${count === 1 ? one : many}`;
}

export function memoriesOf(count: number): string {
  return countOf(count, 'memory', 'memories');
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function monthOf(date: Date): string {
  return date.toDateString().split(' ')[1];
}

export function shortDay(date: Date): string {
  return `${monthOf(date)} ${date.getDate()}`;
}

export function fullDay(date: Date): string {
  return `${shortDay(date)}, ${date.getFullYear()}`;
}

export function clockOf(date: Date, precision: 'minutes' | 'seconds' = 'minutes'): string {
  return date.toTimeString().slice(0, precision === 'minutes' ? 5 : 8);
}

export function fullTime(time: string): string {
  const date = new Date(time);
  return `${fullDay(date)}, ${clockOf(date)}`;
}

export function ago(time: string): string {
  const date = new Date(time);
  const minutes = (Date.now() - date.getTime()) / 60_000;
  if (minutes >= 300 * 24 * 60) return `${monthOf(date)} ${date.getFullYear()}`;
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
