import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { ApiError, messageOf, ownChanges } from './api';
import { useCell } from './cell';
import { otherChanges } from './live';

export interface Loaded<Value> {
  value?: Value;
  error?: string;
  /** Whether `value` is the answer to the present key, and not one that stands in until that comes. */
  isFresh: boolean;
}

/** Changes whenever anything has been written. */
export function useStoreVersion(): number {
  return useCell(ownChanges) + useCell(otherChanges);
}

const LONGEST_PRELOAD_MS = 250;
const preloaded = new Map<unknown, Promise<unknown>>();
otherChanges.listen(() => preloaded.clear());

/**
 * Starts `loads`, and has the queries that `mount` makes of them take their answers. It waits for those, though not for
 * long: a page that is drawn with them takes one frame, and nothing on it jumps.
 */
export async function mountWith(loads: (() => Promise<unknown>)[], mount: () => void): Promise<void> {
  for (const load of loads) preloaded.set(load, load());
  const patience = new Promise((resolve) => setTimeout(resolve, LONGEST_PRELOAD_MS));
  await Promise.race([Promise.allSettled(preloaded.values()), patience]);
  mount();
  preloaded.clear();
}

/**
 * Loads again when `key` or the store changes, and meanwhile keeps the last value. One load runs at a time, so fast
 * typing does not queue up searches that nobody will see.
 */
export function useQuery<Value>(key: unknown, load: () => Promise<Value>): Loaded<Value> {
  const wanted = JSON.stringify(key);
  const version = useStoreVersion();
  const [loaded, setLoaded] = useState<{ value?: Value; error?: string; key?: string }>({});
  const queue = useRef<{ next?: () => Promise<void>; isRunning: boolean }>({ isRunning: false }).current;
  useLayoutEffect(() => {
    queue.next = () =>
      ((preloaded.get(load) as Promise<Value> | undefined) ?? load()).then(
        (value) => setLoaded({ value, key: wanted }),
        (error) =>
          setLoaded((last) =>
            // While the server is away, a banner says so and what was loaded stays.
            error instanceof ApiError && error.code === 'unreachable' && last.key === wanted
              ? last
              : { error: messageOf(error), key: wanted },
          ),
      );
    if (!queue.isRunning) void drain(queue);
  }, [wanted, version]);
  return { value: loaded.value, error: loaded.error, isFresh: loaded.key === wanted };
}

async function drain(queue: { next?: () => Promise<void>; isRunning: boolean }): Promise<void> {
  queue.isRunning = true;
  for (let next = queue.next; next; next = queue.next) {
    queue.next = undefined;
    await next();
  }
  queue.isRunning = false;
}
