// For the tests of import and export.
import { fileURLToPath } from 'node:url';

export const sample = (name) => fileURLToPath(new URL(`../../samples/${name}`, import.meta.url));

/** Every record of the world, with its project's name or null. */
export function everything(world) {
  const { projects, records } = JSON.parse(world.ok(['export', '--all', '-o', '-']));
  return records.map((record) => ({ ...record, project: projects[record.project]?.name ?? null }));
}

/** Imports, and returns how many were added, updated and already stored. */
export function counts(world, args, options) {
  const { added, updated, already_stored } = world.json(['import', ...args], options);
  return [added, updated, already_stored];
}
