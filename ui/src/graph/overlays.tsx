// What floats over the canvas.
import { Maximize, Minus, Plus } from 'lucide';
import type { JSX } from 'preact';
import { IconButton } from '../parts/controls';
import { memoryHref, setQuery, useParameter } from '../route';
import { CATEGORIES, type Call } from '../types';
import { authorOf, capitalised } from '../words';
import { EDGE_KINDS, type Node } from './model';
import type { Stage } from './stage';

const ZOOM_STEP = 1.5;
const EDGE_NAMES = { supersession: 'Superseded by', meaning: 'Meaning', tag: 'Shared tag' };

export function nodeHref(node: Node): string {
  return memoryHref({ id: node.id, project_id: node.place.id || null });
}

export function useHidden(): string[] {
  return useParameter('hide').split(',').filter(Boolean);
}

/** Each entry also hides and shows its kind. */
export function Legend(): JSX.Element {
  const hidden = useHidden();
  const entry = (name: string, text: string, mark: JSX.Element): JSX.Element => {
    const isShown = !hidden.includes(name);
    const toggled = isShown ? [...hidden, name] : hidden.filter((other) => other !== name);
    return (
      <button key={name} type="button" aria-pressed={isShown} onClick={() => setQuery({ hide: toggled.join(',') })}>
        {mark}
        {text}
      </button>
    );
  };
  return (
    <fieldset class="graph-legend" aria-label="What is shown">
      {CATEGORIES.map((name) => entry(name, capitalised(name), <i data-category={name} />))}
      <span>{EDGE_KINDS.map((kind) => entry(kind, EDGE_NAMES[kind], <i data-edge={kind} />))}</span>
    </fieldset>
  );
}

export function ZoomButtons({ stage }: { stage: Stage }): JSX.Element {
  return (
    <div class="graph-zoom">
      <IconButton shape={Plus} label="Zoom in" shortcut="+" onClick={() => stage.camera.zoomBy(ZOOM_STEP)} />
      <IconButton shape={Minus} label="Zoom out" shortcut="-" onClick={() => stage.camera.zoomBy(1 / ZOOM_STEP)} />
      <IconButton shape={Maximize} label="Show the whole graph" shortcut="0" onClick={() => stage.fit()} />
    </div>
  );
}

export interface News {
  call: Call;
  node: Node;
}

/** Says in words what the latest spring or pulse means. */
export function Ticker({ news }: { news?: News }): JSX.Element {
  const verb = news?.call.operation === 'remember' ? 'saved' : news?.call.wrote ? 'changed' : 'recalled';
  return (
    <p class="graph-ticker" role="status">
      {news && (
        <a key={news.call.number} class="clipped live-dot" href={nodeHref(news.node)}>
          <span class="quiet">
            {authorOf(news.call)} {verb}
          </span>{' '}
          {news.node.title}
        </a>
      )}
    </p>
  );
}
