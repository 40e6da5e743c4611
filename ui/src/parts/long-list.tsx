import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { useQuery } from '../query';
import { Problem } from './page';

const ROW_HEIGHT = 40;
const PAGE_ROWS = 100;
const SPARE_ROWS = 12;
// Scrolling changes the rows in steps, since each change has the browser paint them all.
const STEP_ROWS = 10;

export interface Slice<Item> {
  items: Item[];
  total: number;
}

interface LongListProps<Item> {
  /** A new one starts the list at its top. */
  question: unknown;
  /** A new one loads the rows again, where they do not come from the store. */
  version?: unknown;
  load: (offset: number, limit: number) => Promise<Slice<Item>>;
  row: (item: Item) => ComponentChildren;
  empty: ComponentChildren;
  /** Told the rows that are loaded, and how many there are in all. */
  onLoad?: (slice: Slice<Item>) => void;
}

/** Rows of one height, of which only those near the window are loaded and drawn. */
export function LongList<Item>({ question, version, load, row, empty, onLoad }: LongListProps<Item>): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const turns = useRef(0);
  const turn = useMemo(() => ++turns.current, [version]);
  const [top, setTop] = useState(0);
  const first = Math.max(0, top - SPARE_ROWS);
  const end = top + Math.ceil(Math.max(screen.height, innerHeight) / ROW_HEIGHT) + SPARE_ROWS;
  const offset = Math.max(0, Math.round(top / PAGE_ROWS) - 1) * PAGE_ROWS;
  const { value, error } = useQuery([question, offset, turn], async () => ({
    offset,
    ...(await load(offset, 3 * PAGE_ROWS)),
  }));
  useLayoutEffect(() => {
    scroller.current?.scrollTo(0, 0);
    setTop(0);
  }, [JSON.stringify(question)]);
  useEffect(() => {
    if (value) onLoad?.(value);
  }, [value]);
  const from = Math.max(first, value?.offset ?? 0);
  return (
    <div
      ref={scroller}
      class="scroller"
      onScroll={(event) => setTop(STEP_ROWS * Math.round(event.currentTarget.scrollTop / ROW_HEIGHT / STEP_ROWS))}
    >
      {error && <Problem>{error}</Problem>}
      {value?.total === 0 && empty}
      {value && value.total > 0 && (
        <div class="rows long" style={{ height: `${value.total * ROW_HEIGHT}px` }}>
          <div style={{ transform: `translateY(${from * ROW_HEIGHT}px)` }}>
            {value.items.slice(from - value.offset, Math.max(0, end - value.offset)).map(row)}
          </div>
        </div>
      )}
    </div>
  );
}
