// Loads a graph, and keeps it up with what every process does.
import { ApiError, type Arguments, call, messageOf } from '../api';
import { onActivity, resumptions } from '../live';
import type { Call } from '../types';
import type { Graph, GraphReply, Node } from './model';

export interface Watcher {
  /** `isNews` is false for the first load. */
  onChange: (added: Node[], isNews: boolean) => void;
  /** Told after the call's change, if it made one. */
  onCall: (call: Call) => void;
  onError: (message: string) => void;
}

/** These change only the memories that their entry in the log names, and the state of those memories' neighbours. */
const NARROW = ['remember', 'update_memory', 'forget', 'supersede_memory'];
const MOST_PATCHED = 20;

/** Returns the function that stops it. */
export function feed(graph: Graph, question: Arguments, watcher: Watcher): () => void {
  let waiting: Call[] = [];
  let needsAll = true;
  let hasLoaded = false;
  let isRunning = false;
  let isStopped = false;

  const catchUp = async (calls: Call[]): Promise<void> => {
    const writes = calls.filter((one) => one.wrote);
    const ids = [...new Set(writes.flatMap((one) => one.ids))];
    const isWide = ids.length > MOST_PATCHED || writes.some((one) => !NARROW.includes(one.operation));
    const loadsAll = needsAll || isWide || (ids.length > 0 && Boolean(question.around));
    needsAll = false;
    if (loadsAll || ids.length > 0) {
      const reply = await call<GraphReply>('graph', loadsAll ? question : { ...question, around: ids });
      if (isStopped) return;
      watcher.onChange(loadsAll ? graph.replace(reply) : graph.patch(reply, ids), hasLoaded);
      hasLoaded = true;
    }
    for (const one of calls) watcher.onCall(one);
  };

  const run = async (): Promise<void> => {
    if (isRunning) return;
    isRunning = true;
    try {
      while (!isStopped && (needsAll || waiting.length > 0)) {
        const calls = waiting;
        waiting = [];
        await catchUp(calls);
      }
    } catch (error) {
      needsAll = true;
      const isAway = error instanceof ApiError && error.code === 'unreachable';
      if (!isStopped && !(isAway && hasLoaded)) watcher.onError(messageOf(error));
    }
    isRunning = false;
  };

  const stops = [
    onActivity((arrived) => {
      waiting.push(arrived);
      // The calls of one poll arrive in one turn.
      queueMicrotask(run);
    }),
    resumptions.listen(() => {
      needsAll = true;
      void run();
    }),
  ];
  void run();
  return () => {
    isStopped = true;
    for (const stop of stops) stop();
  };
}
