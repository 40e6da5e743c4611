// The URL holds the view, its filters and the memory that is open beside it.
import { Cell, useCell } from './cell';
import type { MemoryRef } from './types';

export type Query = Record<string, string | number | null | undefined>;

const current = new Cell(new URL(location.href));

export function useRoute(): URL {
  return useCell(current);
}

/** One parameter of the query, or "". */
export function useParameter(name: string): string {
  return useRoute().searchParams.get(name) ?? '';
}

export function go(href: string, how: 'push' | 'replace' = 'push'): void {
  if (new URL(href, location.href).href === location.href) return;
  history[how === 'push' ? 'pushState' : 'replaceState'](null, '', href);
  current.set(new URL(location.href));
}

/** An address with these parameters changed. An empty one is dropped. */
export function hrefWith(changes: Query, base: string = location.href): string {
  const url = new URL(base, location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || value === undefined || value === '') url.searchParams.delete(name);
    else url.searchParams.set(name, String(value));
  }
  return url.pathname + url.search;
}

/** For filters and typing, which leave no trail for Back. */
export function setQuery(changes: Query): void {
  go(hrefWith(changes), 'replace');
}

const NO_MEMORY: Query = { open: null, in: null, edit: null, revision: null };

/** Opens a memory beside the present view. */
export function memoryHref(memory: MemoryRef, more: Query = {}): string {
  return hrefWith({ ...NO_MEMORY, open: memory.id, in: memory.project_id, ...more });
}

export function closedHref(): string {
  return hrefWith(NO_MEMORY);
}

/** The list of a project or, for null, of global memory. */
export function listHref(projectId: string | null, query: Query = {}): string {
  return hrefWith(query, projectId ? `/projects/${encodeURIComponent(projectId)}` : '/global');
}

export function followLinks(): void {
  addEventListener('popstate', () => current.set(new URL(location.href)));
  addEventListener('click', (event) => {
    const link = event.target instanceof Element ? event.target.closest('a') : null;
    const isPlain = !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
    if (isPlain && link?.origin === location.origin && !link.target) {
      event.preventDefault();
      go(link.pathname + link.search);
    }
  });
}
