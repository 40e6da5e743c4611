import { Folder, type IconNode } from 'lucide';
import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { useCell } from '../cell';
import { MODIFIER, overlay } from '../keys';
import { Icon } from '../parts/icon';
import { isMenuOpen } from '../parts/page';
import { Overview, useReachesGlobal } from '../projects';
import { listHref, useRoute } from '../route';
import { figure } from '../words';
import { PLACES } from './places';

function Item(props: { path: string; name: string; shape: IconNode; count?: number; hint?: string }): JSX.Element {
  return (
    <a href={props.path} title={props.hint} aria-current={useRoute().pathname === props.path ? 'page' : undefined}>
      <Icon shape={props.shape} />
      <span class="clipped">{props.name}</span>
      {props.count ? <span class="count">{figure(props.count)}</span> : null}
    </a>
  );
}

export function Sidebar(): JSX.Element {
  const { projects = [], status, waiting } = useContext(Overview);
  const isOpen = useCell(isMenuOpen);
  const counts: Record<string, number | undefined> = { '/review': waiting, '/global': status?.global_counts?.current };
  const items = PLACES.map(({ key, ...place }) => (
    <Item key={key} {...place} count={counts[place.path]} hint={`G then ${key.toUpperCase()}`} />
  ));
  const [global, settings] = items.splice(-2);
  return (
    <nav class={isOpen ? 'sidebar open' : 'sidebar'} aria-label="Views">
      <header>
        <span class="logo" />
        <strong>Lumen</strong>
        <button type="button" class="button plain" title="Jump to anything" onClick={() => overlay.set('palette')}>
          <span class="key">{MODIFIER} K</span>
        </button>
      </header>
      {items}
      <h2>Memory</h2>
      <div class="places">
        {useReachesGlobal() && global}
        {projects.map(({ id, name, memories, folders }) => (
          <Item key={id} path={listHref(id)} name={name} shape={Folder} count={memories} hint={folders[0]} />
        ))}
      </div>
      {settings}
      {status?.server && <p class="quiet clipped">Shared: {status.server}</p>}
      {isOpen && (
        <button type="button" class="scrim" aria-label="Close the menu" onClick={() => isMenuOpen.set(false)} />
      )}
    </nav>
  );
}
