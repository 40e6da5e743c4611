import { X } from 'lucide';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { changing, messageOf } from '../api';
import { Cell, useCell } from '../cell';
import { Button, IconButton } from './controls';
import { Problem } from './page';

export interface Notice {
  text: string;
  isProblem?: boolean;
  undo?: () => Promise<unknown>;
}

const SHOWN_MS = 8000;

export const notice = new Cell<Notice | null>(null);

/** Runs a change, and says what came of it. Returns whether it succeeded. */
export async function act(action: () => Promise<Notice | undefined>): Promise<boolean> {
  try {
    notice.set((await changing(action)) ?? null);
    return true;
  } catch (error) {
    notice.set({ text: messageOf(error), isProblem: true });
    return false;
  }
}

export function Toast(): JSX.Element {
  const shown = useCell(notice);
  useEffect(() => {
    const timer = shown?.isProblem ? undefined : setTimeout(() => notice.set(null), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  const undo = (): void => {
    notice.set(null);
    void act(async () => {
      await shown?.undo?.();
      return { text: 'Undone.' };
    });
  };
  return (
    <div class="toasts" role="status">
      {shown && (
        <div class="floating">
          {shown.isProblem ? <Problem>{shown.text}</Problem> : <span>{shown.text}</span>}
          {shown.undo && (
            <Button shortcut="u" onClick={undo}>
              Undo
            </Button>
          )}
          <IconButton shape={X} label="Dismiss" onClick={() => notice.set(null)} />
        </div>
      )}
    </div>
  );
}
