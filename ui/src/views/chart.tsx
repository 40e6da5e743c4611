import type { JSX } from 'preact';
import { countOf, localDay, shortDay } from '../words';

export const CHART_DAYS = 30;

/** Calls in one quarter of an hour, which lies within one day in every time zone. */
export interface Period {
  at: string;
  writes: number;
  recalls: number;
}

export function Chart({ periods }: { periods: Period[] }): JSX.Element {
  const byDay = Map.groupBy(periods, ({ at }) => localDay(new Date(at)));
  const days = Array.from({ length: CHART_DAYS }, (_, index) => {
    const date = new Date();
    date.setDate(date.getDate() + index + 1 - CHART_DAYS);
    const sum = (kind: 'writes' | 'recalls'): number =>
      (byDay.get(localDay(date)) ?? []).reduce((total, period) => total + period[kind], 0);
    return { name: shortDay(date), writes: sum('writes'), recalls: sum('recalls') };
  });
  const most = Math.max(4, ...days.map(({ writes, recalls }) => writes + recalls));
  const said = (day: (typeof days)[number]): string =>
    `${day.name}: ${countOf(day.writes, 'write')}, ${countOf(day.recalls, 'recall')}`;
  const busy = days.filter(({ writes, recalls }) => writes + recalls > 0);
  return (
    <div class="chart" role="img" aria-label={busy.map(said).join('. ') || 'No activity'}>
      <span class="most">{busy.length > 0 ? countOf(most, 'call') : 'No activity yet'}</span>
      {days.map((day, index) => (
        <div key={day.name} title={said(day)}>
          {day.recalls > 0 && <i class="recalls" style={{ height: `${(100 * day.recalls) / most}%` }} />}
          {day.writes > 0 && <i class="writes" style={{ height: `${(100 * day.writes) / most}%` }} />}
          {index % 7 === 1 && <span>{day.name}</span>}
        </div>
      ))}
    </div>
  );
}
