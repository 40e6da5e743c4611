import { diffArrays } from 'diff';

/** The lines of the base from `start` up to `end` become `lines`. */
interface Edit {
  start: number;
  end: number;
  lines: string[];
}

function editsOf(base: string[], edited: string): Edit[] {
  const edits: Edit[] = [];
  let at = 0;
  for (const { added, removed, value } of diffArrays(base, edited.trimEnd().split('\n'))) {
    if ((added || removed) && edits.at(-1)?.end !== at) edits.push({ start: at, end: at, lines: [] });
    if (!added) at += value.length;
    const edit = edits.at(-1);
    if (edit && added) edit.lines.push(...value);
    if (edit && removed) edit.end = at;
  }
  return edits;
}

/** Both edits of `base` in one text. Where they touch the same lines, both versions stand whole, theirs first. */
export function mergeText(base: string, mine: string, theirs: string): string {
  if (mine === base || mine === theirs) return theirs;
  if (theirs === base) return mine;
  const lines = base.trimEnd().split('\n');
  const [own, others] = [editsOf(lines, mine), editsOf(lines, theirs)];
  if (own.some((a) => others.some((b) => a.start <= b.end && b.start <= a.end)))
    return `${theirs.trimEnd()}\n\n---\n\n${mine}`;
  for (const { start, end, lines: replacement } of [...own, ...others].sort((a, b) => b.start - a.start)) {
    lines.splice(start, end - start, ...replacement);
  }
  return lines.join('\n');
}
