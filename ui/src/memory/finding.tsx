import { type Arguments, call } from '../api';
import { CategoryIcon } from '../parts/icon';
import type { Choice } from '../parts/picker';
import { type Loaded, useQuery } from '../query';
import type { Memory, MemoryRef, Summary } from '../types';

/** What `recall` finds, as the text is typed. */
export function useHits(text: string, more: Arguments): Loaded<Summary[]> {
  const query = text.trim();
  return useQuery([query, more], async () =>
    query ? (await call<{ hits: Summary[] }>('recall', { query, ...more })).hits : [],
  );
}

export function memoryChoices(memories: Summary[] | undefined, choose: (memory: Summary) => void): Choice[] {
  return (memories ?? []).map((memory) => ({
    id: memory.id + memory.project_id,
    group: 'Memories',
    icon: <CategoryIcon category={memory.category} />,
    name: memory.title,
    aside: memory.project ?? 'Global',
    choose: () => choose(memory),
  }));
}

export async function loadMemory({ id, project_id }: MemoryRef, revision?: string): Promise<Memory> {
  const { memories } = await call<{ memories: [Memory] }>('get_memory', { ids: [id], project: project_id, revision });
  return memories[0];
}
