import { FileText, Plus, Wrench } from 'lucide';
import type { JSX } from 'preact';
import { call } from '../api';
import { Button, ProjectFilter } from '../parts/controls';
import { Icon } from '../parts/icon';
import { Page, Scroller, When } from '../parts/page';
import { useChosenProject, within } from '../projects';
import { useQuery } from '../query';
import { go, hrefWith, useParameter } from '../route';
import { type Document, documentHref, loadDocument } from './documents';
import { DocumentEditor } from './editor';
import { DocumentReader } from './reader';

function Entries(props: { documents: Document[]; kind: Document['kind']; shown?: Document }): JSX.Element[] {
  return props.documents
    .filter(({ kind }) => kind === props.kind)
    .map((one) => (
      <a
        key={one.name + one.project_id}
        class="row"
        href={documentHref(one)}
        aria-current={one === props.shown ? 'true' : undefined}
      >
        <Icon shape={one.kind === 'skill' ? Wrench : FileText} />
        <span class="title clipped">{one.name}</span>
        <span class="quiet clipped">{one.revision === 0 ? 'empty' : one.project}</span>
      </a>
    ));
}

function Shown({ document, isEditing }: { document: Document; isEditing: boolean }): JSX.Element {
  const { revision } = document;
  const loaded = useQuery(revision, async () =>
    revision > 0 ? loadDocument(document, revision) : { content: '', files: [] },
  );
  return (
    <When loaded={loaded}>
      {(text) =>
        isEditing ? (
          <DocumentEditor document={{ ...document, ...text }} projectId={document.project_id} />
        ) : (
          <DocumentReader document={{ ...document, ...text }} />
        )
      }
    </When>
  );
}

export function PersonaView(): JSX.Element {
  const projectId = useChosenProject();
  const [name, own, write] = ['name', 'own', 'write'].map(useParameter);
  const loaded = useQuery(projectId, async () =>
    projectId === undefined
      ? undefined
      : (await call<{ documents: Document[] }>('documents', projectId ? { project: projectId } : within(null)))
          .documents,
  );
  const named = loaded.value?.filter((one) => one.name === name);
  const chosen = named?.find((one) => Boolean(one.project_id) === Boolean(own)) ?? named?.[0] ?? loaded.value?.[0];
  const shown = write === 'new' ? undefined : chosen;
  const actions = (
    <>
      <ProjectFilter />
      <Button shape={Plus} shortcut="c" onClick={() => go(hrefWith({ write: 'new' }))}>
        New
      </Button>
    </>
  );
  return (
    <Page title="Persona" actions={actions}>
      <When loaded={loaded}>
        {(documents = []) => (
          <div class="split">
            <nav class="documents" aria-label="Persona files and skills">
              <h2>Persona files</h2>
              <Entries documents={documents} kind="persona" shown={shown} />
              <h2>Skills</h2>
              <Entries documents={documents} kind="skill" shown={shown} />
              {documents.every(({ kind }) => kind !== 'skill') && (
                <p class="quiet optional">None yet. Press C, or run “lumen skill add FOLDER”.</p>
              )}
            </nav>
            <Scroller>
              {shown ? (
                <Shown key={shown.name + shown.project_id} document={shown} isEditing={write !== ''} />
              ) : (
                <DocumentEditor projectId={projectId ?? null} />
              )}
            </Scroller>
          </div>
        )}
      </When>
    </Page>
  );
}
