import { Cell } from './cell';

export const THEMES = ['system', 'dark', 'light'] as const;
export const ACCENTS = ['amber', 'blue', 'violet', 'green', 'rose'] as const;

function stored(name: string, choices: readonly [string, ...string[]]): Cell<string> {
  const kept = localStorage.getItem(`lumen.${name}`) ?? '';
  const cell = new Cell(choices.includes(kept) ? kept : choices[0]);
  cell.listen((value) => localStorage.setItem(`lumen.${name}`, value));
  return cell;
}

export const theme = stored('theme', THEMES);
export const accent = stored('accent', ACCENTS);

/** Changes after the CSS variables have, for whatever draws with them on a canvas. */
export const palette = new Cell('');

export function applyTheme(): void {
  const prefersLight = matchMedia('(prefers-color-scheme: light)');
  const apply = (): void => {
    const { dataset } = document.documentElement;
    dataset.theme = theme.get() !== 'system' ? theme.get() : prefersLight.matches ? 'light' : 'dark';
    dataset.accent = accent.get();
    palette.set(`${dataset.theme} ${dataset.accent}`);
  };
  prefersLight.addEventListener('change', apply);
  theme.listen(apply);
  accent.listen(apply);
  apply();
}
