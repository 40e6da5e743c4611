import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

export function Markdown({ text }: { text: string }): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // It is in the bundle, so this ends before the paint; but only a view that shows Markdown pays for setting it up.
    void import('./markdown-parser').then(({ parsed }) => element.current?.replaceChildren(parsed(text)));
  }, [text]);
  return <div ref={element} class="prose" dir="auto" />;
}
