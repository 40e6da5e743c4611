import { Trash2 } from 'lucide';
import type { JSX } from 'preact';
import { restore } from '../memory/changes';
import { Button } from '../parts/controls';
import { LongList } from '../parts/long-list';
import { Empty } from '../parts/page';
import { MemoryRow } from '../parts/rows';
import { act } from '../parts/toast';
import { usePlaceName, within } from '../projects';
import { loadMemories } from '../views/list';

export function Trash({ projectId }: { projectId: string | null }): JSX.Element {
  const question = { ...within(projectId), state: 'trashed' };
  const name = usePlaceName(projectId);
  return (
    <LongList
      question={question}
      load={(offset, limit) => loadMemories(question, offset, limit)}
      row={(memory) => (
        <div key={memory.id} class="with-button">
          <MemoryRow memory={memory} />
          <Button onClick={() => act(() => restore([memory]))}>Restore</Button>
        </div>
      )}
      empty={
        <Empty shape={Trash2} title={`The trash of ${name} is empty`} command="lumen erase ID --force">
          What you or an agent forget stays here, out of recall. To remove a memory for good, run:
        </Empty>
      }
    />
  );
}
