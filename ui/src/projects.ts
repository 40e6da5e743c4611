import { createContext } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import { type Arguments, call } from './api';
import { useQuery } from './query';
import { useParameter } from './route';
import type { Project, Proposal, Status } from './types';

/** What the shell loads once for every view. Each is undefined until it has come. */
interface Facts {
  projects?: Project[];
  status?: Status;
  waiting?: number;
}

export const Overview = createContext<Facts>({});

const loadProjects = (): Promise<{ projects: Project[] }> => call('projects');
const loadStatus = (): Promise<Status> => call('status');
export const loadProposals = (): Promise<{ proposals: Proposal[] }> => call('review_list');

export const OVERVIEW_LOADS = [loadProjects, loadStatus, loadProposals];

export function useLoadedOverview(): Facts {
  const projects = useQuery(0, loadProjects).value?.projects;
  const status = useQuery(0, loadStatus).value;
  const waiting = useQuery(0, loadProposals).value?.proposals.length;
  return useMemo(() => ({ projects, status, waiting }), [projects, status, waiting]);
}

export function useProjects(): Project[] {
  return useContext(Overview).projects ?? [];
}

export function useReachesGlobal(): boolean {
  return useContext(Overview).status?.reaches_global ?? true;
}

/** The name of a project or, for no id, of global memory. */
export function usePlaceName(projectId: string | null): string {
  const projects = useProjects();
  return projectId ? (projects.find((project) => project.id === projectId)?.name ?? '') : 'Global';
}

/** Where a view shows one store: the chosen one, else the project that `lumen ui` was started in, else the first. */
export function useChosenProject(): string | null | undefined {
  const { projects } = useContext(Overview);
  const chosen = useParameter('project');
  if (chosen) return chosen === 'global' ? null : chosen;
  return projects && ((projects.find((project) => project.is_current) ?? projects[0])?.id ?? null);
}

/** The arguments that choose a project's id, "global", or "" for everything. */
export function inPlace(place: string): Arguments {
  return place ? within(place === 'global' ? null : place) : { all_projects: true };
}

/** The arguments that limit an operation to one project, or to global memory. */
export function within(projectId: string | null): Arguments {
  return { project: projectId, scope: projectId ? 'project' : 'global' };
}
