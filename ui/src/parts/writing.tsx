import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { MODIFIER } from '../keys';
import { Button, optionsOf, Segments, useFocus } from './controls';
import { Markdown } from './markdown';

/** State that outlives a reload of this tab, until it is dropped. */
export function useKept<Value>(name: string, initial: Value): [Value, (value: Value) => void, () => void] {
  const key = `lumen.draft.${name}`;
  const [value, setValue] = useState<Value>(() => JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? initial);
  const keep = (next: Value): void => {
    setValue(next);
    sessionStorage.setItem(key, JSON.stringify(next));
  };
  return [value, keep, () => sessionStorage.removeItem(key)];
}

export function FormButtons({ onCancel }: { onCancel: () => void }): JSX.Element {
  return (
    <div class="buttons">
      <Button kind="main">Save</Button>
      <Button onClick={onCancel}>Cancel</Button>
      <span class="quiet">{MODIFIER} Enter saves</span>
    </div>
  );
}

/** A field for Markdown, with its preview. */
export function Writing(props: { text: string; takesFocus: boolean; onText: (text: string) => void }): JSX.Element {
  const [mode, setMode] = useState('write');
  const field = useFocus<HTMLTextAreaElement>(props.takesFocus);
  return (
    <div class="writing">
      <Segments label="Mode" value={mode} options={optionsOf(['write', 'preview'])} onChange={setMode} />
      <textarea
        ref={field}
        hidden={mode !== 'write'}
        aria-label="Content"
        placeholder="Markdown"
        value={props.text}
        onInput={(event) => props.onText(event.currentTarget.value)}
      />
      {mode === 'preview' && <Markdown text={props.text} />}
    </div>
  );
}
