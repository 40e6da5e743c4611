import { applyPatch, structuredPatch } from 'diff';

function withLineEnd(text: string): string {
  return text.endsWith('\n') ? text : `${text}\n`;
}

/** Both edits of `base` in one text. Where they touch the same lines, both versions stand whole, theirs first. */
export function mergeText(base: string, mine: string, theirs: string): string {
  if (mine === base || mine === theirs) return theirs;
  if (theirs === base) return mine;
  const patch = structuredPatch('', '', withLineEnd(base), withLineEnd(mine), '', '', { context: 1 });
  const merged = applyPatch(withLineEnd(theirs), patch);
  return merged === false ? `${theirs.trimEnd()}\n\n---\n\n${mine}` : merged.trimEnd();
}
