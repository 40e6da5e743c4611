import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call, changing, messageOf } from '../api';
import { optionsOf, Select, TimeField, useFocus } from '../parts/controls';
import { Facts, Problem } from '../parts/page';
import { notice } from '../parts/toast';
import { FormButtons, useKept, Writing } from '../parts/writing';
import { within } from '../projects';
import { closedHref, go, hrefWith, memoryHref } from '../route';
import { CATEGORIES, type Memory, type MemoryRef } from '../types';
import { callOn } from './changes';
import { changesOf, type Draft, draftOf, type Fields, rebased } from './draft';
import { loadMemory } from './finding';
import { Revisions } from './revisions';
import { REPEATS } from './schedule';

interface Saved {
  id: string;
  /** For a shared server that cannot be reached. */
  queued?: unknown;
  redacted?: Record<string, number>;
  findings?: { relation: string; title: string; reason: string }[];
}

function describe({ queued, redacted, findings = [] }: Saved): string {
  const finding = findings.find(({ relation }) => relation !== 'related');
  return [
    queued ? 'Queued. It is sent once the shared server is back.' : 'Saved.',
    Object.keys(redacted ?? {}).length > 0 && 'Secrets in it were redacted.',
    finding && `It ${finding.relation === 'conflict' ? 'conflicts with' : 'repeats'} “${finding.title}”.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function save(place: MemoryRef, draft: Draft): Promise<Saved> {
  const changes = changesOf(draft);
  if (draft.fields.content.trim() === '') throw new Error('a memory needs content');
  if (draft.revision === 0) return call('remember', { ...within(place.project_id), ...changes });
  if (Object.values(changes).every((value) => value === undefined)) return Promise.resolve(place);
  return callOn('update_memory', place, { ...changes, expected_revision: draft.revision });
}

/** Without `memory`, it writes a new one. */
export function Editor({ place, memory }: { place: MemoryRef; memory?: Memory }): JSX.Element {
  const [draft, setDraft, dropDraft] = useKept(memory?.id ?? `${place.project_id}.new`, draftOf(memory));
  const [error, setError] = useState('');
  const [collidedAt, setCollidedAt] = useState(0);
  const { fields } = draft;
  const isTask = fields.category === 'task';
  const set = (name: keyof Fields) => (value: string) => setDraft({ ...draft, fields: { ...fields, [name]: value } });
  const input = (name: keyof Fields): { value: string; onInput: (event: Event) => void } => ({
    value: fields[name],
    onInput: (event) => set(name)((event.target as HTMLInputElement).value),
  });

  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    setError('');
    try {
      const saved = await changing(() => save(place, draft));
      dropDraft();
      notice.set({ text: describe(saved) });
      go(saved.queued ? closedHref() : memoryHref({ ...place, id: saved.id }), 'replace');
    } catch (failure) {
      const latest = memory && (await loadMemory(place).catch(() => undefined));
      if (latest?.state === 'active' && latest.revision > draft.revision) {
        setCollidedAt(draft.revision);
        setDraft(rebased(draft, latest));
      } else {
        setError(messageOf(failure));
      }
    }
  };

  const cancel = (): void => {
    dropDraft();
    go(memory ? hrefWith({ edit: null }) : closedHref(), 'replace');
  };

  return (
    <form class="editor" onSubmit={submit}>
      {collidedAt > 0 && (
        <div class="collision">
          <p role="alert">
            This memory changed while you were editing. That change is now in your draft, together with yours: check it,
            and save again.
          </p>
          <Revisions memory={place} after={collidedAt} />
        </div>
      )}
      <input
        ref={useFocus<HTMLInputElement>(!memory)}
        class="heading"
        aria-label="Title"
        placeholder="Title"
        {...input('title')}
      />
      <Writing text={fields.content} takesFocus={memory !== undefined} onText={set('content')} />
      <Facts
        facts={[
          [
            'Category',
            <Select
              key="category"
              label="Category"
              value={fields.category}
              options={optionsOf(CATEGORIES)}
              onChange={set('category')}
            />,
          ],
          [
            'Importance',
            <Select
              key="importance"
              label="Importance"
              value={fields.importance}
              options={optionsOf([...'12345'])}
              onChange={set('importance')}
            />,
          ],
          [
            'Tags',
            <input key="tags" class="wide" aria-label="Tags" placeholder="Separated by commas" {...input('tags')} />,
          ],
          [
            'Due',
            isTask && (
              <span class="buttons">
                <TimeField type="date" label="Due" value={fields.dueDay} onChange={set('dueDay')} />
                {fields.dueDay && (
                  <TimeField type="time" label="Time of day" value={fields.dueClock} onChange={set('dueClock')} />
                )}
              </span>
            ),
          ],
          [
            'Repeat',
            isTask && fields.dueDay && (
              <Select label="Repeat" value={fields.repeat} options={optionsOf(REPEATS)} onChange={set('repeat')} />
            ),
          ],
          [
            'Expires',
            <TimeField key="expiry" type="date" label="Expires" value={fields.expiry} onChange={set('expiry')} />,
          ],
        ]}
      />
      {error && <Problem>{error}</Problem>}
      <FormButtons onCancel={cancel} />
    </form>
  );
}
