// Follows the activity log, which every process writes to.
import { call, connection, messageOf } from './api';
import { Cell } from './cell';
import type { Call, Change } from './types';

const POLL_MS = 150;
const RETRY_MS = 1000;
const KEPT_CALLS = 200;
const LEAST_MS_BETWEEN_RELOADS = 400;

/** The latest calls, newest first. Undefined until the first answer. */
export const recentCalls = new Cell<Call[] | undefined>(undefined);

/** Rises when another process has written. */
export const otherChanges = new Cell(0);

/** Whether there is news that waits for the pointer to leave a list, whose rows must not shift under it. */
export const isHeld = new Cell(false);

/** Rises when calls may have been missed: the server is back, its log has begun anew, or there were too many. */
export const resumptions = new Cell(0);

/** Why the log cannot be read, such as a shared server that is away; otherwise "". */
export const outage = new Cell('');

/** A shared server shows its log only to a token that reaches everything. */
export const isLogClosed = new Cell(false);

const arrivals = new Cell<Call | null>(null);

/** Tells of each call as it arrives. Returns the function that stops listening. */
export function onActivity(listener: (call: Call) => void): () => void {
  return arrivals.listen((arrived) => arrived && listener(arrived));
}

// After a tap, a touch screen goes on saying that the pointer is there.
const canHover = matchMedia('(hover: hover)');

let calls: Call[] = [];
let hasWrites = false;
let lastReload = 0;

function publish(): void {
  const hasNews = hasWrites || (location.pathname === '/live' && calls !== recentCalls.get());
  const mustWait =
    recentCalls.get() !== undefined && canHover.matches && document.querySelector('.rows:hover') !== null;
  isHeld.set(hasNews && mustWait);
  if (mustWait) return;
  recentCalls.set(calls);
  if (hasWrites && Date.now() - lastReload > LEAST_MS_BETWEEN_RELOADS) {
    hasWrites = false;
    lastReload = Date.now();
    otherChanges.set(otherChanges.get() + 1);
  }
}

function resume(): void {
  hasWrites = true;
  resumptions.set(resumptions.get() + 1);
}

let latestChange: string | undefined;

/** Without the log, the history still tells that something was written. */
async function pollHistory(): Promise<void> {
  const { changes } = await call<{ changes: Change[] }>('history', { all_projects: true, limit: 1 });
  const latest = changes[0]?.change ?? '';
  if (latestChange !== undefined && latest !== latestChange) resume();
  latestChange = latest;
}

async function poll(after: number | undefined): Promise<number> {
  const found = await call<{ calls: Call[]; last: number; closed: boolean }>('activity', {
    all_projects: true,
    with_memories: true,
    limit: after === undefined ? KEPT_CALLS / 2 : KEPT_CALLS,
    after,
  });
  isLogClosed.set(found.closed);
  if (found.closed) await pollHistory();
  if (after === undefined) {
    calls = found.calls;
  } else if (found.calls.length > 0) {
    if (found.calls.length === KEPT_CALLS) resume();
    calls = [...found.calls, ...calls].slice(0, KEPT_CALLS);
    hasWrites ||= found.calls.some((one) => one.wrote || one.outcome === 'proposed');
    for (const one of found.calls.toReversed()) arrivals.set(one);
  }
  return found.last;
}

export async function followActivity(): Promise<never> {
  let last: number | undefined;
  let hasFailed = false;
  for (;;) {
    if (!document.hidden && connection.get() !== 'locked') {
      try {
        const next = await poll(last);
        const isNewLog = last !== undefined && next < last;
        if (hasFailed || isNewLog) resume();
        last = isNewLog ? undefined : next;
        hasFailed = false;
        outage.set('');
        publish();
      } catch (error) {
        hasFailed = true;
        outage.set(messageOf(error));
      }
    }
    await new Promise((resolve) => setTimeout(resolve, hasFailed || isLogClosed.get() ? RETRY_MS : POLL_MS));
  }
}
