// The frame of a view, and what it shows in place of data.
import { CircleAlert, type IconNode, Menu } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { Cell } from '../cell';
import type { Loaded } from '../query';
import { IconButton } from './controls';
import { Icon } from './icon';

/** In a narrow window, where the sidebar slides over the view. */
export const isMenuOpen = new Cell(false);

interface PageProps {
  title: string;
  note?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ title, note, actions, children }: PageProps): JSX.Element {
  useEffect(() => {
    document.title = `${title} · Lumen`;
  }, [title]);
  return (
    <section class="page">
      <header class="bar">
        <span class="menu-button">
          <IconButton shape={Menu} label="Menu" onClick={() => isMenuOpen.set(true)} />
        </span>
        <h1>{title}</h1>
        <span class="quiet clipped">{note}</span>
        <span class="spacer" />
        {actions}
      </header>
      {children}
    </section>
  );
}

/** The part of a page that scrolls. It takes the focus, so that it can be scrolled by keys. */
export function Scroller({ kind = '', children }: { kind?: string; children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
    <div class={`scroller ${kind}`} tabIndex={0}>
      {children}
    </div>
  );
}

interface EmptyProps {
  shape: IconNode;
  title: string;
  command?: string;
  children?: ComponentChildren;
}

export function Empty({ shape, title, command, children }: EmptyProps): JSX.Element {
  return (
    <div class="empty">
      <Icon shape={shape} />
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {command && <code>{command}</code>}
    </div>
  );
}

export function Problem({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <p class="problem" role="alert">
      <Icon shape={CircleAlert} />
      <span>{children}</span>
    </p>
  );
}

/** Shows the value, the error, or while there is neither, nothing. */
export function When<Value>(props: {
  loaded: Loaded<Value>;
  children: (value: Value) => ComponentChildren;
}): ComponentChildren {
  const { value, error } = props.loaded;
  if (error) return <Problem>{error}</Problem>;
  return value === undefined ? null : props.children(value);
}

export function Section(props: { title: string; aside?: ComponentChildren; children: ComponentChildren }): JSX.Element {
  return (
    <section class="section">
      <header>
        <h2>{props.title}</h2>
        {props.aside}
      </header>
      {props.children}
    </section>
  );
}

/** Pairs of a name and a value. One with no value is left out. */
export function Facts({ facts }: { facts: [string, ComponentChildren][] }): JSX.Element {
  return (
    <dl class="facts">
      {facts
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
