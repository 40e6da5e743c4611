// The sums of the activity log.
import { call } from './api';
import { useCell } from './cell';
import { recentCalls } from './live';
import { type Loaded, useQuery } from './query';
import { CHART_DAYS, type Period } from './views/chart';

export interface Usage {
  periods: Period[];
  tools: { tool: string; calls: number; failed: number; with_hits: number }[];
  clients: { client: string; calls: number; last_at: string }[];
}

export const loadUsage = (): Promise<Usage> => call('usage', { since: `${CHART_DAYS}d` });

export function useUsage(): Loaded<Usage> {
  const latest = useCell(recentCalls)?.[0]?.at.slice(0, 18);
  return useQuery(latest, loadUsage);
}

export function hitRate(tool: Usage['tools'][number] | undefined): string {
  return tool && tool.calls > tool.failed ? `${Math.round((100 * tool.with_hits) / (tool.calls - tool.failed))}%` : '–';
}
