import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { changing, messageOf } from '../api';
import { mergeText } from '../memory/merge';
import { Segments, useFocus } from '../parts/controls';
import { Problem } from '../parts/page';
import { notice } from '../parts/toast';
import { FormButtons, useKept, Writing } from '../parts/writing';
import { usePlaceName } from '../projects';
import { go, hrefWith } from '../route';
import { capitalised } from '../words';
import { callOnDocument, documentHref, loadDocument, type Saved, type WholeDocument } from './documents';

const NEW_SKILL = '---\ndescription: \n---\n\n';

function describe({ warnings, redacted }: Saved): string {
  const notes = warnings.map((warning) => `${capitalised(warning)}.`);
  return ['Saved.', ...(redacted ? ['Secrets in it were redacted.'] : []), ...notes].join(' ');
}

/** Without `document`, it writes a new one, which may be global or belong to the project. */
export function DocumentEditor(props: { document?: WholeDocument; projectId: string | null }): JSX.Element {
  const { document, projectId } = props;
  const base = document?.content ?? '';
  const [draft, setDraft, dropDraft] = useKept(`document.${document?.project_id}.${document?.name}`, {
    name: document?.name ?? '',
    project_id: document?.project_id ?? null,
    content: document ? base : NEW_SKILL,
    base,
    revision: document?.revision ?? 0,
  });
  const [error, setError] = useState('');
  const [hasCollided, setCollided] = useState(false);
  const nameField = useFocus<HTMLInputElement>(!document);
  const places = [
    ['', 'Every project'],
    [projectId ?? '', `Only ${usePlaceName(projectId)}`],
  ] as const;

  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    setError('');
    try {
      if (draft.content.trim() === '') throw new Error('it needs some text');
      const change = { content: draft.content, expected_revision: draft.revision };
      const saved = await changing(() => callOnDocument<Saved>('save_document', draft, change));
      dropDraft();
      notice.set({ text: describe(saved) });
      go(documentHref(saved.document), 'replace');
    } catch (failure) {
      const latest = document && (await loadDocument(document).catch(() => undefined));
      if (!latest || latest.revision <= draft.revision) return setError(messageOf(failure));
      const content = mergeText(draft.base, draft.content, latest.content);
      setDraft({ ...draft, content, base: latest.content, revision: latest.revision });
      setCollided(true);
    }
  };

  const cancel = (): void => {
    dropDraft();
    go(hrefWith({ write: null }), 'replace');
  };

  return (
    <form class="editor" onSubmit={submit}>
      {hasCollided && (
        <p class="collision" role="alert">
          It changed while you were editing. That change is now in your draft, together with yours: check it, and save
          again.
        </p>
      )}
      {document ? (
        <h2 class="heading">{document.name}</h2>
      ) : (
        <input
          ref={nameField}
          class="heading"
          aria-label="Name"
          placeholder="A skill’s name, or NAME.md"
          required
          value={draft.name}
          onInput={({ currentTarget: { value: name } }) => {
            const isUntouched = draft.content === NEW_SKILL || draft.content === '';
            setDraft({ ...draft, name, content: !isUntouched ? draft.content : /\.md$/i.test(name) ? '' : NEW_SKILL });
          }}
        />
      )}
      <Writing
        text={draft.content}
        takesFocus={document !== undefined}
        onText={(content) => setDraft({ ...draft, content })}
      />
      {!document && projectId && (
        <div>
          <Segments
            label="Where it holds"
            value={draft.project_id ?? ''}
            options={places}
            onChange={(id) => setDraft({ ...draft, project_id: id || null })}
          />
        </div>
      )}
      {error && <Problem>{error}</Problem>}
      <FormButtons onCancel={cancel} />
    </form>
  );
}
