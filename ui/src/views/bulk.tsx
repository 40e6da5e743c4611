import { ArchiveRestore, Folder, FolderInput, Globe, Tag, Trash2, X } from 'lucide';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { addTag, move, restore, trash } from '../memory/changes';
import { Button, IconButton } from '../parts/controls';
import { Icon } from '../parts/icon';
import { type Choice, Picker } from '../parts/picker';
import { act, type Notice } from '../parts/toast';
import { useProjects } from '../projects';
import type { Summary } from '../types';

interface AskProps {
  memories: Summary[];
  run: (change: () => Promise<Notice>) => void;
  onClose: () => void;
}

function AskTag({ memories, run, onClose }: AskProps): JSX.Element {
  const [text, setText] = useState('');
  const known = memories.flatMap((memory) => memory.tags).filter((tag) => tag.includes(text.trim()));
  const choices = [...new Set([text.trim(), ...known])].filter(Boolean).map(
    (tag): Choice => ({
      id: tag,
      group: 'Tags',
      icon: <Icon shape={Tag} />,
      name: tag,
      choose: () => run(() => addTag(memories, tag)),
    }),
  );
  return (
    <Picker
      label="Add a tag"
      text={text}
      onText={setText}
      choices={choices}
      otherwise="Type a tag."
      onClose={onClose}
    />
  );
}

function AskPlace({ memories, run, onClose }: AskProps): JSX.Element {
  const [text, setText] = useState('');
  const choices = [{ id: null, name: 'Global' }, ...useProjects()]
    .filter(({ id, name }) => id !== memories[0]?.project_id && name.toLowerCase().includes(text.toLowerCase()))
    .map(
      ({ id, name }): Choice => ({
        id: id ?? '',
        group: 'Places',
        icon: <Icon shape={id ? Folder : Globe} />,
        name,
        choose: () => run(() => move(memories, id)),
      }),
    );
  return (
    <Picker
      label="Move to"
      text={text}
      onText={setText}
      choices={choices}
      otherwise="There is no other place."
      onClose={onClose}
    />
  );
}

export function BulkBar(props: { memories: Summary[]; areRetired: boolean; onDone: () => void }): JSX.Element {
  const { memories, areRetired, onDone } = props;
  const [asking, setAsking] = useState<'tag' | 'place' | null>(null);
  const [isBusy, setBusy] = useState(false);
  const run = (change: () => Promise<Notice>): void => {
    setBusy(true);
    void act(change).then(onDone);
  };
  const Ask = asking === 'tag' ? AskTag : AskPlace;
  return (
    <div class="bulk">
      <fieldset class="floating" aria-label="Selected memories" disabled={isBusy}>
        <span>{memories.length} selected</span>
        {areRetired ? (
          <Button shape={ArchiveRestore} shortcut="r" onClick={() => run(() => restore(memories))}>
            Restore
          </Button>
        ) : (
          <>
            <Button shape={Tag} shortcut="t" onClick={() => setAsking('tag')}>
              Tag
            </Button>
            <Button shape={FolderInput} shortcut="m" onClick={() => setAsking('place')}>
              Move
            </Button>
            <Button shape={Trash2} shortcut="#" onClick={() => run(() => trash(memories))}>
              Trash
            </Button>
          </>
        )}
        <IconButton shape={X} label="Clear the selection" shortcut="Escape" onClick={onDone} />
      </fieldset>
      {asking && <Ask memories={memories} run={run} onClose={() => setAsking(null)} />}
    </div>
  );
}
