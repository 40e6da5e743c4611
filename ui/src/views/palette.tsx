import { Folder, type IconNode, Keyboard, Play, Plus, SunMoon } from 'lucide';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { MODIFIER, overlay } from '../keys';
import { memoryChoices, useHits } from '../memory/finding';
import { newMemoryHref } from '../memory/panel';
import { Dialog } from '../parts/dialog';
import { Icon } from '../parts/icon';
import { type Choice, Picker } from '../parts/picker';
import { useProjects } from '../projects';
import { go, listHref, memoryHref } from '../route';
import { THEMES, theme } from '../theme';
import { PLACES } from './places';

function Keys({ keys }: { keys: string }): JSX.Element {
  return (
    <span class="keys">
      {keys.split(' ').map((key, index) => (
        <kbd key={index} class="key">
          {key}
        </kbd>
      ))}
    </span>
  );
}

function choice(group: string, shape: IconNode, name: string, choose: () => void, keys?: string): Choice {
  return { id: group + name, group, name, choose, icon: <Icon shape={shape} />, aside: keys && <Keys keys={keys} /> };
}

/** What the buttons that have keys would do in the present view. */
function actionsAtHand(): Choice[] {
  return [...document.querySelectorAll<HTMLButtonElement>('main button[aria-keyshortcuts]:enabled')].flatMap(
    (button) => {
      const key = button.getAttribute('aria-keyshortcuts') ?? '';
      const name = button.ariaLabel ?? (button.textContent ?? '').slice(0, -key.length);
      return key.length === 1 && key !== 'c'
        ? choice('Actions', Play, name, () => button.click(), key.toUpperCase())
        : [];
    },
  );
}

export function Palette(): JSX.Element {
  const [text, setText] = useState('');
  const projects = useProjects();
  const hits = useHits(text, { all_projects: true, limit: 8 });
  const words = text.toLowerCase().split(' ');
  const fixed = [
    ...PLACES.map(({ name, shape, path, key }) =>
      choice('Views', shape, name, () => go(path), `G ${key.toUpperCase()}`),
    ),
    ...projects.map(({ id, name }) => ({ ...choice('Projects', Folder, name, () => go(listHref(id))), id })),
    choice('Actions', Plus, 'New memory', () => go(newMemoryHref(projects)), 'C'),
    ...actionsAtHand(),
    ...THEMES.map((name) => choice('Actions', SunMoon, `Use the ${name} theme`, () => theme.set(name))),
    choice('Actions', Keyboard, 'Show the keys', () => overlay.set('keys'), '?'),
  ].filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)));
  return (
    <Picker
      label="Jump to a view, project, memory or action"
      text={text}
      onText={setText}
      choices={[...fixed, ...memoryChoices(hits.value, (memory) => go(memoryHref(memory)))]}
      otherwise={hits.error ?? (hits.isFresh ? 'Nothing fits.' : '')}
      onClose={() => overlay.set(null)}
    />
  );
}

const KEYS: [string, string][] = [
  ['Jump to anything', `${MODIFIER} K`],
  ['Search', '/'],
  ['Next, previous', 'J K'],
  ['Open', 'Enter'],
  ['Go back', 'Esc'],
  ['Select', 'X'],
  ['New memory', 'C'],
  ['Edit', 'E'],
  ['Save', `${MODIFIER} Enter`],
  ['Move to the trash', '#'],
  ['Undo', 'U'],
  ...PLACES.map(({ name, key }): [string, string] => [`Go to ${name}`, `G ${key.toUpperCase()}`]),
];

export function KeyList(): JSX.Element {
  return (
    <Dialog label="Keys" onClose={() => overlay.set(null)}>
      <div class="key-list">
        <h2>Keys</h2>
        {KEYS.map(([name, keys]) => (
          <p key={name}>
            {name} <Keys keys={keys} />
          </p>
        ))}
      </div>
    </Dialog>
  );
}
