import type { JSX } from 'preact';
import { CategoryIcon } from '../parts/icon';
import { Markdown } from '../parts/markdown';
import { Facts, Section } from '../parts/page';
import { Importance, MemoryRow } from '../parts/rows';
import { useQuery } from '../query';
import { listHref, memoryHref } from '../route';
import type { Anchor, Memory, MemoryRef, Summary } from '../types';
import { authorOf, capitalised, countOf, fullTime } from '../words';
import { callOn } from './changes';
import { loadMemory } from './finding';
import { Revisions } from './revisions';
import { describeSchedule } from './schedule';

function MemoryLink({ memory }: { memory: MemoryRef }): JSX.Element {
  const title = useQuery(memory.id, () => loadMemory(memory)).value?.title;
  return (
    <a class="link" href={memoryHref(memory)}>
      {title ?? memory.id}
    </a>
  );
}

export function AnchorLine({ anchor }: { anchor: Anchor }): JSX.Element {
  const isStale = anchor.state === 'changed' || anchor.state === 'gone';
  return (
    <p class="anchor">
      <code>
        {anchor.path}
        {anchor.first_line ? `:${anchor.first_line}-${anchor.last_line}` : ''}
      </code>{' '}
      {isStale && <span class="tag warning">{anchor.state}</span>}
    </p>
  );
}

function Standing({ memory }: { memory: Memory }): JSX.Element | null {
  if (memory.revision !== memory.latest_revision) {
    return (
      <p class="callout">
        This is revision {memory.revision} of {memory.latest_revision}.{' '}
        <a class="link" href={memoryHref(memory)}>
          Show the latest
        </a>
      </p>
    );
  }
  if (memory.state === 'trashed') return <p class="callout">In the trash. Agents do not see it.</p>;
  if (memory.state === 'done') return <p class="callout">Done. Agents do not see it.</p>;
  if (memory.superseded_by) {
    return (
      <p class="callout">
        Superseded by <MemoryLink memory={{ ...memory, id: memory.superseded_by }} />
      </p>
    );
  }
  return memory.expired ? <p class="callout">Expired. Recall leaves it out.</p> : null;
}

function Related({ memory }: { memory: Memory }): JSX.Element | null {
  const related = useQuery(memory.id, () => callOn<{ memories: Summary[] }>('related', memory)).value?.memories;
  if (!related?.length) return null;
  return (
    <Section title="Related">
      <div class="rows">
        {related.slice(0, 5).map((other) => (
          <MemoryRow key={other.id} memory={other} />
        ))}
      </div>
    </Section>
  );
}

export function Details({ memory }: { memory: Memory }): JSX.Element {
  const author = memory.history.at(-1);
  const tags = memory.tags.map((tag) => (
    <a key={tag} class="tag clipped" href={listHref(memory.project_id, { tags: tag })}>
      {tag}
    </a>
  ));
  const where = author && [author.branch, author.commit.slice(0, 7)].filter(Boolean).join(' at ');
  return (
    <article class="details">
      <Standing memory={memory} />
      <h2 class="heading" dir="auto">
        {memory.title}
      </h2>
      {memory.content !== memory.title && <Markdown text={memory.content} />}
      <Facts
        facts={[
          [
            'Category',
            <span key="category" class="with-mark">
              <CategoryIcon category={memory.category} /> {capitalised(memory.category)}
            </span>,
          ],
          [
            'Importance',
            <span key="importance" class="with-mark">
              <Importance level={memory.importance} /> {memory.importance} of 5
            </span>,
          ],
          ['Tags', tags.length > 0 && <span class="buttons">{tags}</span>],
          ['Due', describeSchedule(memory)],
          ['Expires', memory.expires_at && fullTime(memory.expires_at)],
          [
            'Files',
            memory.files?.length && memory.files.map((anchor, index) => <AnchorLine key={index} anchor={anchor} />),
          ],
          [
            'Supersedes',
            memory.supersedes.length > 0 &&
              memory.supersedes.slice(0, 10).map((id) => (
                <p key={id}>
                  <MemoryLink memory={{ ...memory, id }} />
                </p>
              )),
          ],
          ['Source', memory.source],
          ['Confidence', memory.confidence < 1 && `${Math.round(100 * memory.confidence)}%`],
          ['Folder', memory.folder],
          ['Created', fullTime(memory.created_at)],
          ['Written by', author && authorOf(author) + (where ? `, on ${where}` : '')],
          [
            'Recalled',
            memory.last_accessed
              ? `${countOf(memory.access_count, 'time')}, last on ${fullTime(memory.last_accessed)}`
              : 'Never',
          ],
        ]}
      />
      <Related memory={memory} />
      <Section title="History">
        <Revisions memory={memory} />
      </Section>
    </article>
  );
}
