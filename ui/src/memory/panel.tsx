import { ArchiveRestore, Check, Pencil, Replace, Trash2, Waypoints, X } from 'lucide';
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { Button, IconButton } from '../parts/controls';
import { Scroller, When } from '../parts/page';
import { Picker } from '../parts/picker';
import { act } from '../parts/toast';
import { usePlaceName, within } from '../projects';
import { useQuery } from '../query';
import { closedHref, go, hrefWith, listHref, memoryHref, useParameter } from '../route';
import type { Memory, Project } from '../types';
import { edit, restore, supersede, trash } from './changes';
import { Details } from './details';
import { Editor } from './editor';
import { loadMemory, memoryChoices, useHits } from './finding';

/** In the list that is shown, or else in the project that `lumen ui` was started in. */
export function newMemoryHref(projects: Project[]): string {
  const here = projects.find(({ id }) => listHref(id) === location.pathname);
  const project = here ?? (location.pathname === listHref(null) ? undefined : projects.find((one) => one.is_current));
  return memoryHref({ id: 'new', project_id: project?.id ?? null });
}

function AskSuccessor({ memory, onClose }: { memory: Memory; onClose: () => void }): JSX.Element {
  const [text, setText] = useState('');
  const hits = useHits(text || memory.title, within(memory.project_id));
  const others = hits.value?.filter(({ id }) => id !== memory.id);
  return (
    <Picker
      label="Find the memory that replaces this one"
      text={text}
      onText={setText}
      choices={memoryChoices(others, (successor) => act(() => supersede(memory, successor)))}
      otherwise={hits.error ?? 'Type words of the newer memory.'}
      onClose={onClose}
    />
  );
}

function Actions({ memory }: { memory: Memory }): JSX.Element {
  const [isAsking, setAsking] = useState(false);
  const isOld = memory.revision !== memory.latest_revision;
  if (isOld || memory.state !== 'active') {
    const bringBack = async (): Promise<void> => {
      if (await act(() => restore([memory], isOld ? memory.revision : undefined))) go(memoryHref(memory), 'replace');
    };
    return (
      <Button shape={ArchiveRestore} shortcut="r" onClick={bringBack}>
        Restore
      </Button>
    );
  }
  const graph = hrefWith({ around: memory.id, open: memory.id, in: memory.project_id }, '/graph');
  return (
    <>
      <Button shape={Pencil} kind="plain" shortcut="e" onClick={() => go(hrefWith({ edit: 1 }), 'replace')}>
        Edit
      </Button>
      {memory.category === 'task' && (
        <IconButton
          shape={Check}
          label="Mark as done"
          shortcut="d"
          onClick={() => act(() => edit(memory, { done: true }, 'Marked as done.'))}
        />
      )}
      <IconButton shape={Waypoints} label="Show its neighbours in the graph" shortcut="n" onClick={() => go(graph)} />
      <IconButton shape={Replace} label="Supersede" shortcut="s" onClick={() => setAsking(true)} />
      <IconButton shape={Trash2} label="Move to the trash" shortcut="#" onClick={() => act(() => trash([memory]))} />
      {isAsking && <AskSuccessor memory={memory} onClose={() => setAsking(false)} />}
    </>
  );
}

/** The id "new" writes one. */
export function MemoryPanel({ id, projectId }: { id: string; projectId: string | null }): JSX.Element {
  const place = { id, project_id: projectId };
  const isNew = id === 'new';
  const isEditing = useParameter('edit') !== '';
  const revision = useParameter('revision') || undefined;
  const loaded = useQuery([place, revision], async () => (isNew ? null : loadMemory(place, revision)));
  // An editor stays open, with its text, when its memory is moved away or erased.
  const last = useRef(loaded.value);
  last.current = loaded.value ?? (isEditing ? last.current : undefined);
  const memory = last.current;
  const home = memory ? memory.project_id : projectId;
  return (
    <section class="panel" aria-label="Memory">
      <header class="bar">
        <a class="clipped" href={listHref(home)}>
          {usePlaceName(home)}
        </a>
        <span class="quiet">›</span>
        <span class="quiet clipped spacer">{isNew ? 'New memory' : <code>{id}</code>}</span>
        {memory && !isEditing && <Actions memory={memory} />}
        <IconButton shape={X} label="Close" shortcut="Escape" onClick={() => go(closedHref())} />
      </header>
      <Scroller>
        {isNew ? (
          <Editor key={projectId} place={place} />
        ) : memory && isEditing ? (
          <Editor place={place} memory={memory} />
        ) : (
          <When loaded={loaded}>{(shown) => shown && <Details memory={shown} />}</When>
        )}
      </Scroller>
    </section>
  );
}
