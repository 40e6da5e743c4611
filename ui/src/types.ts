// The results of the operations, as far as the dashboard reads them.

export const CATEGORIES = ['decision', 'pattern', 'concept', 'note', 'task'] as const;
export type Category = (typeof CATEGORIES)[number];
export type Scope = 'project' | 'global';

/** Enough to find a memory again. A null project is global memory. */
export interface MemoryRef {
  id: string;
  project_id: string | null;
}

export interface Summary extends MemoryRef {
  title: string;
  category: Category;
  importance: number;
  tags: string[];
  scope: Scope;
  project: string | null;
  updated_at: string;
  revision?: number;
  passage?: string;
  weak?: boolean;
  due_at?: string;
  /** The first date as it was given: a day, or a day and a time. */
  due_start?: string;
  repeat?: string;
}

export interface Authorship {
  at: string;
  client: string;
  door: string;
  branch: string;
  commit: string;
}

export interface Anchor {
  path: string;
  first_line?: number;
  last_line?: number;
  state?: string;
}

export interface Memory extends Summary {
  content: string;
  source: string;
  confidence: number;
  created_at: string;
  expires_at: string | null;
  expired: boolean;
  state: 'active' | 'superseded' | 'trashed' | 'done';
  supersedes: string[];
  superseded_by: string | null;
  folder: string;
  revision: number;
  latest_revision: number;
  access_count: number;
  last_accessed: string | null;
  history: Authorship[];
  files?: Anchor[];
}

export interface Revision extends Authorship {
  revision: number;
  action: string;
  fields?: { field: string; from: string | number | null; to: string | number | null }[];
  diff: string;
}

export interface Change extends Authorship {
  change: string;
  action: string;
  memories: number;
  memory: Summary;
}

export interface Project {
  id: string;
  name: string;
  folders: string[];
  is_current: boolean;
  memories?: number;
  error?: string;
}

/** One entry of the activity log. */
export interface Call {
  number: number;
  at: string;
  operation: string;
  wrote: boolean;
  project_id: string;
  client: string;
  door: string;
  outcome: string;
  ids: string[];
  memories: Summary[];
}

export interface Proposal {
  id: string;
  tool: string;
  proposed_at: string;
  client: string;
  project: string | null;
  project_id: string | null;
  scope: Scope;
  stale: string | null;
  changes: { action: string; title: string; diff: string }[];
}

export interface Status {
  version: string;
  data_dir: string;
  config_file: string;
  meaning: boolean;
  /** False for a shared server's token without that right. */
  reaches_global: boolean;
  global_counts: { current: number } | null;
  server?: string | null;
}
