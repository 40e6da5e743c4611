// Single keys, which do nothing while a field has the focus. A button or link takes one by `aria-keyshortcuts`.
import { Cell } from './cell';
import { isMenuOpen } from './parts/page';
import { closedHref, go } from './route';
import { PLACES } from './views/places';

export const overlay = new Cell<'palette' | 'keys' | null>(null);

export const MODIFIER = /Mac|iP/.test(navigator.platform) ? '⌘' : 'Ctrl';

const CHORD_MS = 1500;
let chordBegan = Number.NEGATIVE_INFINITY;

function moveFocus(step: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>('.page a.row')];
  const focused = rows.indexOf(document.activeElement as HTMLElement);
  const from = focused >= 0 ? focused : rows.findIndex((row) => row.ariaCurrent);
  const top = document.querySelector('.page .scroller')?.getBoundingClientRect().top ?? 0;
  const row = from >= 0 ? rows[from + step] : rows.find((one) => one.getBoundingClientRect().top >= top);
  row?.focus({ preventScroll: true });
  row?.scrollIntoView({ block: 'nearest' });
}

function focusSearch(): void {
  const field = document.querySelector<HTMLInputElement>('.page input[type=search]');
  if (field) field.select();
  else go('/search');
  field?.focus();
}

/** A selection comes first. Otherwise the last such control is the one on top. */
function press(key: string): boolean {
  const controls = [...document.querySelectorAll<HTMLElement>('[aria-keyshortcuts]')].filter(
    (one) => one.getAttribute('aria-keyshortcuts') === key,
  );
  const control = controls.find((one) => one.closest('.bulk')) ?? controls.at(-1);
  control?.click();
  return control !== undefined;
}

function goBack(): void {
  if (isMenuOpen.get()) isMenuOpen.set(false);
  else if (press('Escape')) return;
  else if (closedHref() !== location.pathname + location.search) go(closedHref());
}

const ACTIONS: Record<string, () => void> = {
  j: () => moveFocus(1),
  k: () => moveFocus(-1),
  x: () => document.activeElement?.closest('.selectable')?.querySelector('input')?.click(),
  '/': focusSearch,
  '?': () => overlay.set('keys'),
  Escape: goBack,
};

function handleInField(event: KeyboardEvent, field: HTMLElement): boolean {
  if (event.key === 'Escape') field.blur();
  else if (field.matches('[type=search]') && ['ArrowDown', 'Enter'].includes(event.key)) moveFocus(1);
  else return false;
  return true;
}

function handle(event: KeyboardEvent): boolean {
  const target = event.target instanceof HTMLElement ? event.target : document.body;
  if (event.ctrlKey || event.metaKey) {
    if (event.key === 'k') overlay.set(overlay.get() === 'palette' ? null : 'palette');
    else if (event.key === 'Enter' && target.closest('form')) target.closest('form')?.requestSubmit();
    else return false;
    return true;
  }
  if (event.altKey || document.querySelector('dialog[open]')) return false;
  if (target.matches('input:not([type=checkbox]), textarea, select')) return handleInField(event, target);
  const place = event.timeStamp - chordBegan < CHORD_MS ? PLACES.find(({ key }) => key === event.key) : undefined;
  chordBegan = event.key === 'g' && !place ? event.timeStamp : Number.NEGATIVE_INFINITY;
  const arrow = target.matches('a.row') ? { ArrowDown: 'j', ArrowUp: 'k' }[event.key] : undefined;
  const action = place ? () => go(place.path) : ACTIONS[arrow ?? event.key];
  action?.();
  return action !== undefined || press(event.key);
}

export function followKeys(): void {
  addEventListener('keydown', (event) => {
    if (!event.defaultPrevented && !event.isComposing && handle(event)) event.preventDefault();
  });
}
