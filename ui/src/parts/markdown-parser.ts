import DOMPurify from 'dompurify';
import { Marked } from 'marked';

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function link(href: string, html: string): string {
  return /^(https?|mailto):/i.test(href)
    ? `<a href="${escaped(href)}" title="${escaped(href)}" target="_blank" rel="noreferrer">${html}</a>`
    : html === escaped(href)
      ? html
      : `${html} (${escaped(href)})`;
}

// Agents write paths without backticks, and their stars, underscores and backslashes are no emphasis or escapes.
const PATH = /^[\w.~:-]{1,100}(?:[/\\][\w.*~/\\-]*\w)|^__\w+__\.\w+/;
const PATH_START = /(?<![\w.~:/-])(?:[\w.~:-]{1,100}[/\\]|__\w{1,100}__\.)/;

// Stored markup is shown as the text it is, and an image as a link to it.
const markdown = new Marked({
  breaks: true,
  tokenizer: { html: () => undefined, tag: () => undefined, def: () => undefined },
  extensions: [
    {
      name: 'path',
      level: 'inline',
      start: (source) => source.match(PATH_START)?.index,
      tokenizer(source) {
        const raw = source.match(PATH)?.[0];
        return raw && !raw.includes('://') ? { type: 'path', raw } : undefined;
      },
      renderer: ({ raw }) => escaped(raw),
    },
  ],
  renderer: {
    image: ({ href, text }) => link(href, escaped(`Image: ${text || href}`)),
    checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
    link({ href, tokens }) {
      return link(href, this.parser.parseInline(tokens));
    },
  },
});

const ALLOWED = {
  ALLOWED_TAGS:
    'a blockquote br code del em h1 h2 h3 h4 h5 h6 hr li ol p pre strong table tbody td th thead tr ul'.split(' '),
  ALLOWED_ATTR: ['href', 'title', 'target', 'rel', 'start'],
};

// Parsing takes more than linear time on some texts, and recurses.
const LONGEST_PARSED = 64_000;

export function parsed(text: string): Node {
  try {
    if (text.length <= LONGEST_PARSED) {
      const clean = DOMPurify.sanitize(markdown.parse(text, { async: false }), {
        ...ALLOWED,
        RETURN_DOM_FRAGMENT: true,
      });
      if (clean) return clean;
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return Object.assign(document.createElement('pre'), { textContent: text });
}
