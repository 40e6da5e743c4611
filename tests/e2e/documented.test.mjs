// Every use of `lumen` in the README and docs/ is run if it is in a block, and checked for its names if it is in prose.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { stripVTControlCharacters } from 'node:util';
import { Stage } from './reference/stage.mjs';
import { WORDS_ONLY, World } from './support/world.mjs';

const ROOT = path.join(import.meta.dirname, '../..');
const PAGES = fs
  .globSync(['{README,CONTRIBUTING}.md', 'docs/**/*.md', 'clients/README.md'], { cwd: ROOT })
  .sort()
  .map((file) => ({ file, text: fs.readFileSync(path.join(ROOT, file), 'utf8') }));
const BLOCK = /^ *```(\w*)\n(.*?)^ *```$/gms;
const RUNS_LUMEN = /(^|\| )lumen |'.*lumen completion/;

/** Each is a list of steps to run in one home: a `line`, and the lines that it `prints`. */
function examplesIn({ file, text }) {
  return [...text.matchAll(BLOCK)].flatMap(([, language, body]) => {
    const parts = language === 'console' ? body.split(/^\$ /m) : language === 'sh' ? body.split('\n') : [];
    const steps = parts
      .map((part) => part.split('\n'))
      .map(([line, ...prints]) => ({ line, prints }))
      .filter(({ line }) => RUNS_LUMEN.test(line));
    // A command's examples are alternatives, and a guide's follow each other.
    return file.startsWith('docs/reference') ? steps.map((step) => [step]) : steps.length > 0 ? [steps] : [];
  });
}

/** Runs a line on a terminal as a person who agrees to everything, and stops a server once it is up. */
async function type(world, line) {
  const terminal = spawn('script', ['-qec', line, '/dev/null'], {
    env: world.env,
    cwd: world.project,
    timeout: 120_000,
  });
  const asksInWords = /^lumen (setup|review|persona onboard)$/.test(line);
  let screen = '';
  terminal.stdin.on('error', () => {});
  terminal.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text;
    if (/\[y\/n\] $/i.test(screen)) terminal.stdin.write('y\n');
    else if (/Esc: cancel\s+$/.test(screen) || (asksInWords && screen.endsWith(' '))) terminal.stdin.write('\n');
    else if (line.includes('--port 0') && /http:\/\/127/.test(text)) terminal.stdin.write('\x03');
  });
  const [status] = await once(terminal, 'close');
  return { status, screen: stripVTControlCharacters(screen) };
}

// Without what differs from run to run: ids, commits, scores, and who wrote a memory when.
const steady = (line) =>
  line
    .replace(/\([^()]*\d{4}-\d\d-\d\d\)/g, '(ORIGIN)')
    .replace(/\b[cmqr]_\w{12}|\d{4}-\d\d-\d\d( \d\d:\d\d)?|\b[0-9a-f]{7}\b|\d\.\d+/g, '*')
    .trim();

describe('documented commands work, and print what the page shows', { concurrency: 2 }, () => {
  for (const page of PAGES) {
    for (const steps of examplesIn(page)) {
      test(`${page.file}: ${steps[0].line}`, async (t) => {
        const stage = new Stage(t, steps[0].prints.length > 0 ? {} : WORDS_ONLY);
        for (const { line, prints } of steps) {
          const { status, screen } = await type(stage.world, await stage.prepare(line));
          assert.equal(status, 0, `${line}\n${screen}`);
          const printed = screen.split(/[\r\n]/).map(steady);
          const missing = prints.map(steady).filter((shown) => shown && !printed.includes(shown));
          assert.deepEqual(missing, [], `${line}\n${screen}`);
        }
      });
    }
  }
});

test('the commands and flags that the prose names exist', (t) => {
  const { commands } = new World(t).json(['help']);
  const wrong = [];
  for (const { file, text } of PAGES) {
    for (const [mention, typed] of text.replace(BLOCK, '').matchAll(/`lumen ([a-z][^`]*)`/g)) {
      const [first, second] = typed.split(/\s+/);
      const named = commands.filter(({ name }) => name === `${first} ${second}`);
      const family = commands.filter(({ name }) => name.split(' ')[0] === first);
      const hasWrongSecond = named.length === 0 && family.length > 1 && /^[a-z]/.test(second ?? '');
      const flags = (named.length > 0 ? named : family).flatMap(({ options }) => options).flatMap(({ flags }) => flags);
      const unknown = typed.match(/(?<![\w-])--[a-z-]+/g)?.some((flag) => !flags.includes(flag) && flag !== '--help');
      if (first !== 'help' && (family.length === 0 || hasWrongSecond || unknown)) wrong.push(`${file}: ${mention}`);
    }
  }
  assert.deepEqual(wrong, []);
});

test("the pages' links and commands of ./dev lead somewhere", () => {
  const usage = execFileSync(path.join(ROOT, 'dev'), ['help'], { encoding: 'utf8' });
  const anchorsOf = (file) =>
    [...fs.readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const wrong = [];
  for (const { file, text } of PAGES) {
    for (const [mention, command] of text.matchAll(/\.\/dev ([a-z0-9]+)/g)) {
      if (command !== 'help' && !usage.includes(`\n  ${command} `)) wrong.push(`${file}: ${mention}`);
    }
    for (const [link, to, anchor] of text.replace(BLOCK, '').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = path.resolve(ROOT, file, to ? `../${to}` : '.');
      if (!fs.existsSync(target) || (anchor && !anchorsOf(target).includes(anchor))) wrong.push(`${file}: ${link}`);
    }
  }
  assert.deepEqual(wrong, []);
});
