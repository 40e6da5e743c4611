// Persona files and skills, and what the dashboard does to them.
import { type Arguments, call } from '../api';
import type { Notice } from '../parts/toast';
import { within } from '../projects';
import { hrefWith } from '../route';

export interface DocumentRef {
  name: string;
  /** Null for a global one. */
  project_id: string | null;
}

export interface Document extends DocumentRef {
  kind: 'persona' | 'skill';
  project: string | null;
  /** 0 for a standard persona file that has no text yet. */
  revision: number;
  description: string;
  shadowed?: boolean;
}

export interface WholeDocument extends Document {
  content: string;
  files: { path: string }[];
}

export interface Saved {
  document: Document;
  warnings: string[];
  redacted?: Record<string, number>;
}

export function callOnDocument<Result>(operation: string, one: DocumentRef, more: Arguments = {}): Promise<Result> {
  return call(operation, { name: one.name, ...within(one.project_id), ...more });
}

export async function loadDocument(one: DocumentRef, revision?: number): Promise<WholeDocument> {
  return (await callOnDocument<{ document: WholeDocument }>('get_document', one, { revision })).document;
}

export function documentHref(one: DocumentRef): string {
  return hrefWith({ name: one.name, own: one.project_id && 1, write: null });
}

export async function revert(one: Document, revision: number): Promise<Notice> {
  await callOnDocument('revert_document', one, { revision });
  return {
    text: `Reverted to revision ${revision}.`,
    undo: () => callOnDocument('revert_document', one, { revision: one.revision }),
  };
}

export async function remove(one: Document): Promise<Notice> {
  await callOnDocument('remove_document', one);
  return {
    text: `Removed ${one.name}.`,
    undo: () => callOnDocument('revert_document', one, { revision: one.revision }),
  };
}
