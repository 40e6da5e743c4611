import type { JSX } from 'preact';

// A reviewer must see what a model would read.
const INVISIBLE = /(?!\t)[\p{Cf}\p{Cc}]|[\u{e0100}-\u{e01ef}]/gu;

/** Shows a unified diff. */
export function Diff({ diff }: { diff: string }): JSX.Element | null {
  const lines = diff.split(/\r?\n/).filter((line, index) => line && !(index === 0 && line.startsWith('@@')));
  while (lines[0] === ' ') lines.shift();
  if (lines.length === 0) return null;
  return (
    <div class="diff">
      {lines.map((line, index) => {
        const Line = line.startsWith('+') ? 'ins' : line.startsWith('-') ? 'del' : 'div';
        const text = line.slice(1).replace(INVISIBLE, (hidden) => `‹U+${hidden.codePointAt(0)?.toString(16)}›`);
        return <Line key={index}>{/^[@\\]/.test(line) ? '⋯' : text}</Line>;
      })}
    </div>
  );
}
