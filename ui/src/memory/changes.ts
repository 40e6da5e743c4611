// What the dashboard does to memories. Each gives a notice, with the way to take it back.
import { type Arguments, call, messageOf } from '../api';
import type { Notice } from '../parts/toast';
import type { Memory, MemoryRef, Summary } from '../types';
import { memoriesOf } from '../words';

type Undo = () => Promise<unknown>;

export function callOn<Result>(operation: string, memory: MemoryRef, more: Arguments = {}): Promise<Result> {
  return call(operation, { id: memory.id, project: memory.project_id, ...more });
}

/** Stops at the first failure. What was done by then can still be undone. */
async function each<Item>(
  items: Item[],
  said: (count: string) => string,
  change: (item: Item) => Promise<Undo | null>,
): Promise<Notice> {
  const undos: (Undo | null)[] = [];
  const undo = async (): Promise<void> => {
    for (const step of undos.toReversed()) await step?.();
  };
  try {
    for (const item of items) undos.push(await change(item));
  } catch (error) {
    if (undos.length === 0) throw error;
    return { text: `${said(memoriesOf(undos.length))} Then: ${messageOf(error)}`, isProblem: true, undo };
  }
  return { text: said(memoriesOf(items.length)), undo: undos.some(Boolean) ? undo : undefined };
}

/** Makes one change. Its undo spares whatever somebody else has changed since. */
async function undoable(operation: string, memory: MemoryRef, more: Arguments = {}): Promise<Undo | null> {
  const { change } = await call<{ change: string | null }>(operation, { project: memory.project_id, ...more });
  if (!change) return null;
  return async () => {
    const { spared } = await call<{ spared: { reason: string }[] }>('undo', { change, project: memory.project_id });
    if (spared[0]) throw new Error(`not all of it was undone: ${spared[0].reason}`);
  };
}

export function trash(memories: MemoryRef[]): Promise<Notice> {
  return each(
    memories,
    (count) => `Moved ${count} to the trash.`,
    (memory) => undoable('forget', memory, { id: memory.id }),
  );
}

export function restore(memories: MemoryRef[], revision?: number): Promise<Notice> {
  return each(
    memories,
    (count) => (revision ? `Restored revision ${revision}.` : `Restored ${count}.`),
    (memory) => undoable('restore', memory, { id: memory.id, revision }),
  );
}

export function addTag(memories: Summary[], tag: string): Promise<Notice> {
  return each(
    memories,
    (count) => `Tagged ${count}.`,
    (memory) => undoable('update_memory', memory, { id: memory.id, add_tags: [tag] }),
  );
}

/** To a project or, for null, to global memory. */
export function move(memories: MemoryRef[], to: string | null): Promise<Notice> {
  const moveOne = (memory: MemoryRef, place: string | null): Promise<unknown> =>
    callOn('move_memory', memory, { to: place ?? 'global' });
  return each(
    memories,
    (count) => `Moved ${count}.`,
    async (memory) => {
      await moveOne(memory, to);
      return () => moveOne({ id: memory.id, project_id: to }, memory.project_id);
    },
  );
}

export function supersede(old: MemoryRef, successor: MemoryRef): Promise<Notice> {
  return each(
    [old],
    (count) => `Superseded ${count}.`,
    () => undoable('supersede_memory', old, { old_id: old.id, new_id: successor.id }),
  );
}

export function edit(memory: MemoryRef, fields: Arguments, said: string): Promise<Notice> {
  return each(
    [memory],
    () => said,
    () => undoable('update_memory', memory, { id: memory.id, ...fields }),
  );
}

/** Across scopes nothing can supersede, so there the other goes to the trash. */
export function keepOnly(kept: MemoryRef, other: MemoryRef): Promise<Notice> {
  return kept.project_id === other.project_id ? supersede(other, kept) : trash([other]);
}

/** Gives `kept` the merged text and the other's tags, and retires the other. */
export function merge(kept: Memory, other: Memory, content: string): Promise<Notice> {
  const fields = { content, add_tags: other.tags, expected_revision: kept.revision };
  const steps = [() => edit(kept, fields, ''), () => keepOnly(kept, other)];
  return each(
    steps,
    () => 'Merged into one memory.',
    async (step) => (await step()).undo ?? null,
  );
}
