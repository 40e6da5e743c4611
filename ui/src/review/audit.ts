// What the audit finds, over several stores.

import { useContext } from 'preact/hooks';
import { call } from '../api';
import { Overview, within } from '../projects';
import { type Loaded, useQuery } from '../query';
import type { Anchor, Summary } from '../types';

export interface Finding {
  memory: Summary & { files?: Anchor[] };
  other?: Summary;
  reason?: string;
}

export const KINDS = ['conflicts', 'duplicates', 'stale', 'expired'] as const;
export type Kind = (typeof KINDS)[number];
export type Findings = Record<Kind, { count: number; shown: Finding[] }>;

/** Of each store, the dashboard audits this many of the latest memories; `lumen audit` does all. */
export const AUDITED = 200;
const MOST_STORES = 12;

function keyOf({ memory, other }: Finding): string {
  return `${memory.id} ${other?.id}`;
}

async function audit(projectIds: (string | null)[]): Promise<Findings> {
  const audits: Findings[] = [];
  // One at a time, so that other views' calls get in between.
  for (const projectId of projectIds) {
    audits.push(await call<Findings>('audit', { ...within(projectId), latest: AUDITED, limit: 20 }));
  }
  const joined = (kind: Kind): Findings[Kind] => {
    const all = audits.flatMap((one) => one[kind].shown);
    const shown = [...new Map(all.map((finding) => [keyOf(finding), finding])).values()];
    return { shown, count: audits.reduce((sum, one) => sum + one[kind].count, shown.length - all.length) };
  };
  return Object.fromEntries(KINDS.map((kind) => [kind, joined(kind)])) as Findings;
}

/** `place` is a project's id, "global", or "" for global memory and the largest projects. */
export function useFindings(place: string): Loaded<Findings | undefined> {
  const { projects, status } = useContext(Overview);
  const largest = projects
    ?.filter(({ memories }) => memories)
    .toSorted((a, b) => (b.memories ?? 0) - (a.memories ?? 0))
    .slice(0, MOST_STORES)
    .map(({ id }) => id)
    .toSorted();
  const ids = place
    ? [place === 'global' ? null : place]
    : largest && status && [...largest, ...(status.reaches_global ? [null] : [])];
  return useQuery(ids, async () => ids && audit(ids));
}
