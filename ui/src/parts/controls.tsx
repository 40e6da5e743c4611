import { type IconNode, Search } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useChosenProject, useProjects, useReachesGlobal } from '../projects';
import { setQuery, useParameter } from '../route';
import { capitalised } from '../words';
import { Icon } from './icon';

interface ButtonProps {
  onClick?: () => void;
  shape?: IconNode;
  kind?: 'main' | 'plain';
  /** Pressing it clicks the button; see keys.ts. */
  shortcut?: string;
  disabled?: boolean;
  children: ComponentChildren;
}

/** Without `onClick`, it submits its form. */
export function Button({ onClick, shape, kind, shortcut, disabled, children }: ButtonProps): JSX.Element {
  return (
    <button
      type={onClick ? 'button' : 'submit'}
      class={`button ${kind ?? ''}`}
      aria-keyshortcuts={shortcut}
      disabled={disabled}
      onClick={onClick}
    >
      {shape && <Icon shape={shape} />}
      {children}
      {shortcut && (
        <span aria-hidden="true" class="key">
          {shortcut.toUpperCase()}
        </span>
      )}
    </button>
  );
}

export function IconButton(props: {
  shape: IconNode;
  label: string;
  shortcut?: string;
  onClick: () => void;
}): JSX.Element {
  const { shape, label, shortcut, onClick } = props;
  return (
    <button
      type="button"
      class="button plain square"
      aria-label={label}
      aria-keyshortcuts={shortcut}
      title={shortcut ? `${label} (${shortcut})` : label}
      onClick={onClick}
    >
      <Icon shape={shape} />
    </button>
  );
}

/** Each a value and its label. */
export type Options = readonly (readonly [string, string])[];

export function optionsOf(values: readonly string[]): Options {
  return values.map((value) => [value, capitalised(value)]);
}

interface ChoiceProps {
  label: string;
  value: string;
  options: Options;
  disabled?: boolean;
  onChange: (value: string) => void;
}

export function Select({ label, value, options, disabled, onChange }: ChoiceProps): JSX.Element {
  return (
    <select
      aria-label={label}
      value={value}
      disabled={disabled}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Segments({ label, value, options, disabled, onChange }: ChoiceProps): JSX.Element {
  return (
    <fieldset class="segments" aria-label={label} disabled={disabled}>
      {options.map(([option, text]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

/** Its value is "" until it is complete. */
export function TimeField(props: {
  type: 'date' | 'time';
  label: string;
  value: string;
  onChange: (value: string) => void;
}): JSX.Element {
  const { type, label, value, onChange } = props;
  return (
    <input
      type={type}
      class={value ? '' : 'quiet'}
      aria-label={label}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}

/** A choice that lives in the URL. The option "" is its default. */
export function Filter(props: { name: string; label: string; options: Options; disabled?: boolean }): JSX.Element {
  return <Select {...props} value={useParameter(props.name)} onChange={(value) => setQuery({ [props.name]: value })} />;
}

/** Chooses the parameter `project`. `unchosen` names what a view shows without it; see useChosenProject otherwise. */
export function ProjectFilter({ unchosen }: { unchosen?: string }): JSX.Element {
  const places: Options = [
    ...(useReachesGlobal() ? [['global', 'Global'] as const] : []),
    ...useProjects().map(({ id, name }) => [id, name] as const),
  ];
  const chosen = useParameter('project');
  const shown = useChosenProject() ?? 'global';
  return (
    <Select
      label="Project"
      value={unchosen ? chosen : shown}
      options={unchosen ? [['', unchosen], ...places] : places}
      onChange={(project) => setQuery({ project })}
    />
  );
}

export function TagFilter(): JSX.Element {
  return (
    <input
      class="tag-field"
      aria-label="Tag"
      placeholder="Tag"
      value={useParameter('tags')}
      onInput={(event) => setQuery({ tags: event.currentTarget.value })}
    />
  );
}

/** Takes the focus when it appears, as `autofocus` does only while a page loads. */
export function useFocus<Target extends HTMLElement>(isWanted = true): { current: Target | null } {
  const element = useRef<Target>(null);
  useLayoutEffect(() => {
    if (isWanted) element.current?.focus();
  }, [isWanted]);
  return element;
}

/** The field that `/` goes to. Its text is the parameter `q`. */
export function SearchField({ label, takesFocus = false }: { label: string; takesFocus?: boolean }): JSX.Element {
  return (
    <label class="search-field">
      <Icon shape={Search} />
      <input
        ref={useFocus<HTMLInputElement>(takesFocus)}
        type="search"
        aria-label={label}
        placeholder={label}
        value={useParameter('q')}
        onInput={(event) => setQuery({ q: event.currentTarget.value })}
      />
    </label>
  );
}
