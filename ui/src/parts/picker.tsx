import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { Dialog } from './dialog';

export interface Choice {
  id: string;
  group: string;
  icon: ComponentChildren;
  name: string;
  aside?: ComponentChildren;
  choose: () => void;
}

interface PickerProps {
  label: string;
  text: string;
  onText: (text: string) => void;
  choices: Choice[];
  /** Stands in for the choices while there are none. */
  otherwise: string;
  onClose: () => void;
}

/** A field over a list, in a dialog. */
export function Picker({ label, text, onText, choices, otherwise, onClose }: PickerProps): JSX.Element {
  const [wanted, setWanted] = useState(0);
  const at = Math.min(wanted, choices.length - 1);
  useLayoutEffect(() => document.getElementById(`choice-${at}`)?.scrollIntoView({ block: 'nearest' }), [at]);
  const take = (choice: Choice | undefined): void => {
    if (!choice) return;
    onClose();
    choice.choose();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    if (event.key === 'Enter') take(choices[at]);
    else if (event.key === 'ArrowDown') setWanted((at + 1) % Math.max(choices.length, 1));
    else if (event.key === 'ArrowUp') setWanted(Math.max(0, at > 0 ? at - 1 : choices.length - 1));
    else return;
    event.preventDefault();
  };
  return (
    <Dialog label={label} onClose={onClose}>
      <input
        class="picker-field"
        role="combobox"
        aria-label={label}
        aria-expanded={at >= 0}
        aria-controls="choices"
        aria-activedescendant={at >= 0 ? `choice-${at}` : undefined}
        placeholder={`${label}…`}
        value={text}
        onKeyDown={onKeyDown}
        onInput={(event) => {
          setWanted(0);
          onText(event.currentTarget.value);
        }}
      />
      <div id="choices" class="choices" role="listbox" aria-label="Choices" hidden={at < 0}>
        {choices.map((choice, index) => (
          <button
            key={choice.id}
            id={`choice-${index}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={index === at}
            data-group={choice.group !== choices[index - 1]?.group ? choice.group : undefined}
            onPointerMove={() => setWanted(index)}
            onClick={() => take(choice)}
          >
            {choice.icon}
            <span class="title clipped">{choice.name}</span>
            <span class="quiet">{choice.aside}</span>
          </button>
        ))}
      </div>
      {at < 0 && <p class="picker-note quiet">{otherwise}</p>}
    </Dialog>
  );
}
