import { Pencil, Trash2 } from 'lucide';
import type { JSX } from 'preact';
import { History } from '../memory/revisions';
import { Button, IconButton } from '../parts/controls';
import { Markdown } from '../parts/markdown';
import { Facts, Section } from '../parts/page';
import { act } from '../parts/toast';
import { go, hrefWith } from '../route';
import { callOnDocument, remove, revert, type WholeDocument } from './documents';

const PURPOSES: Record<string, string> = {
  'SOUL.md': 'Who your agents are',
  'VALUES.md': 'What your agents put first',
  'STYLE.md': 'How your agents write and work',
  'USER.md': 'Who you are',
  'MEMORY.md': 'What your agents should always have in mind',
};

const FRONT_MATTER = /^---\r?\n.*?\n---\r?\n/s;

export function DocumentReader({ document }: { document: WholeDocument }): JSX.Element {
  const { name, kind, content, revision } = document;
  const files = document.files.map(({ path }) => (
    <p key={path}>
      <code>{path}</code>
    </p>
  ));
  return (
    <article class="details">
      {document.shadowed && <p class="callout">This project has its own {name}, which takes this one’s place.</p>}
      <header class="buttons">
        <h2 class="heading spacer">{name}</h2>
        <Button shape={Pencil} shortcut="e" onClick={() => go(hrefWith({ write: 'text' }), 'replace')}>
          {revision > 0 ? 'Edit' : 'Write it'}
        </Button>
        {revision > 0 && <IconButton shape={Trash2} label="Remove" onClick={() => act(() => remove(document))} />}
      </header>
      <p class="quiet purpose">{document.description || PURPOSES[name]}</p>
      {revision === 0 ? (
        <p class="callout">
          It is empty. What you write here is in the brief that each of your agents gets when a conversation starts.
        </p>
      ) : (
        <>
          <Markdown text={kind === 'skill' ? content.replace(FRONT_MATTER, '') : content} />
          <Facts
            facts={[
              ['Holds in', document.project ?? 'Every project'],
              ['Files', files.length > 0 && files],
            ]}
          />
          <Section title="History">
            <History
              subject={[name, document.project_id]}
              load={(limit) => callOnDocument('document_history', document, { limit })}
              restore={(earlier) => revert(document, earlier)}
            />
          </Section>
        </>
      )}
    </article>
  );
}
