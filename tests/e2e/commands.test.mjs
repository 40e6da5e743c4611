// The commands that read and write memories, as a person types them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { onTerminal } from './support/terminal.mjs';
import { BINARY, hitsOf, WORDS_ONLY, World } from './support/world.mjs';

test('a memory is saved, found, changed and retired by the start of its id', (t) => {
  const world = new World(t);
  const old = world.ok('remember We use npm --category decision --tag a --tag b,c --json'.split(' '));
  const { id, memory } = JSON.parse(old);
  assert.deepEqual([memory.title, memory.category, memory.tags], ['We use npm', 'decision', ['a', 'b', 'c']]);
  const current = world.save('We use pnpm');
  assert.match(world.ok(['supersede', id.slice(0, 9), current.slice(2, 9).toUpperCase()]), /^Superseded/);
  assert.match(
    world.ok(['edit', current, '--append', '-', '--importance', '5'], { input: 'In CI too\n' }),
    /revision 2/,
  );
  assert.deepEqual(hitsOf(world.ok(['recall', 'do', 'we', 'use', 'npm'])), [current]);
  assert.deepEqual(hitsOf(world.ok(['brief'])), [current]);
  assert.deepEqual(hitsOf(world.ok(['show', id, current])), [id, current]);
  assert.match(world.ok(['reindex']), /1 store/);
  assert.equal(world.json(['recall', 'CI']).hits[0].passage, 'We use pnpm In CI too');
  assert.match(world.ok(['forget', current]), /trash/);
  assert.match(world.ok(['status']), /Project {2}shop: 0 memories, 1 superseded, 1 trashed/);
  assert.match(world.ok(['projects']), /^\* shop +p_\w+ +0 +.*shop$/m);
});

test('a prefix that several ids have is refused', (t) => {
  const world = new World(t, WORDS_ONLY);
  world.load(Array.from({ length: 37 }, (_, n) => ({ content: `Note ${n}` })));
  const starts = world.listed(['--limit', '37']).map((id) => id.slice(0, 3));
  const shared = starts.find((start, n) => starts.indexOf(start) !== n);
  assert.match(world.fails(1, ['forget', shared]), /several ids start with/);
});

test('text is saved as it was typed, whatever it looks like', (t) => {
  const world = new World(t, WORDS_ONLY);
  for (const text of [
    '[a, b]',
    '[WIP] retry [later]',
    '[[aa]]',
    '{}',
    '%%',
    '-h shows help',
    '--force is banned',
    '"a"',
  ]) {
    for (const title of [['--title', text], [`--title=${text}`]]) {
      const memory = world.memory(world.save(text, title));
      assert.deepEqual([memory.title, memory.content], [text, text]);
    }
  }
  assert.match(world.ok(['remember', '--', '-Werror', '--json']), /: -Werror --json\n/);
  assert.match(world.ok(['remember', 'one', '--title=', 'two']), /: one two\n/);
  assert.deepEqual(world.memory(world.save('x', ['--tags', '["a b", "c"]'])).tags, ['a b', 'c']);
});

test('the standard input gives the same memory however it was saved', (t) => {
  const world = new World(t, WORDS_ONLY);
  const text = '# Étapes\n\n1. Tag';
  const windows = `\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`;
  const ids = [`${text}\n`, windows, Buffer.from(windows, 'utf16le')].map((input) => world.save('-', [], { input }));
  assert.equal(new Set(ids).size, 1);
  const { title, content } = world.memory(ids[0]);
  assert.deepEqual([title, content], ['Étapes', text]);
  assert.match(world.fails(1, ['remember', '-'], { input: Buffer.from(text, 'latin1') }), /not valid UTF-8/);
  assert.match(world.fails(1, ['remember', '-'], { input: '' }), /must not be empty/);
});

test('wrong usage exits 2 and says what to type', (t) => {
  const world = new World(t, WORDS_ONLY);
  for (const [words, cause] of [
    ['remembr x', /did you mean 'remember'/],
    ['rem x', /no command 'rem'/],
    ['search x', /did you mean 'recall'/],
    ['skills', /did you mean 'skill'\?/],
    ['projects list', /stands alone, or is followed by one of: rename, merge, remove/],
    ['--json list', /a command comes first/],
    ['remember', /content is required/],
    ['remember x --catgory=task', /no option '--catgory'; did you mean '--category'/],
    ['remember -html', /put -- before text/],
    ['remember x --importance 9', /from 1 to 5/],
    ['remember x --title', /--title takes one value/],
    ['remember x --title a --title b', /--title takes one value/],
    ['remember x --scope project --global', /not both/],
    ['remember x --global --scope project', /not both/],
    ['list --since recently', /since must be a date/],
    ['list all', /'all' is one argument too many/],
    ['forget m_a m_b', /'m_b' is one argument too many/],
    ['import a.jsonl b.jsonl', /'b.jsonl' is one argument too many/],
    ['supersede m_a', /new_id is required/],
    ['edit m_a', /set EDITOR/],
  ]) {
    assert.match(world.fails(2, words.split(' ')), cause, words);
  }
  assert.deepEqual(world.listed(), []);
});

test('a failure exits 1, and a search that finds nothing is none', (t) => {
  const world = new World(t, WORDS_ONLY);
  assert.match(
    world.fails(1, ['show', world.save('x'), 'm_000000000000']),
    /^lumen: there is no memory .*'lumen recall'/,
  );
  assert.match(world.fails(1, ['list'], { env: { LUMEN_MEANING: 'perhaps' } }), /LUMEN_MEANING/);
  assert.match(world.ok(['recall', 'zeppelin']), /^Nothing/);
});

test('every command has help with an example', (t) => {
  const world = new World(t);
  assert.match(world.ok(['--version']), /^lumen \d+\.\d+\.\d+\n$/);
  const commands = [...world.ok([]).matchAll(/^ {2}([a-z-]+(?: [a-z-]+)?) {2}/gm)].map((match) => match[1].split(' '));
  assert.ok(commands.length > 10);
  for (const command of commands) {
    const help = world.ok([...command, '--help']);
    assert.match(help, new RegExp(`Examples:\n.*lumen ${command[0]}`));
    assert.doesNotMatch(help, /^ +--[a-z-]+( [A-Z,]+)? *\n(?! {20})/m, `an option of ${command} is not explained`);
    assert.equal(world.ok(['help', ...command]), help);
  }
});

test('help tells required arguments from optional ones, and names subcommands', (t) => {
  const world = new World(t);
  assert.match(world.ok(['supersede', '-h']), /^Usage: lumen supersede OLD_ID NEW_ID \[OPTIONS\]$/m);
  assert.match(world.ok(['recall', '-h']), /^Usage: lumen recall \[QUERY\.\.\.\] \[OPTIONS\]$/m);
  assert.match(world.ok(['backup', '--help']), /^ {2}backup restore +Put a project/m);
  assert.match(world.ok(['help', 'config']), /^ {2}config set +Change a setting/m);
});

test('serve on a terminal says what it waits for', async (t) => {
  const { status } = await onTerminal(new World(t, WORDS_ONLY), ['serve'], [['waits for MCP messages', '\x04']]);
  assert.equal(status, 0);
});

test('a memory that is only related is not put forward for retirement', (t) => {
  const world = new World(t);
  world.save('Invoices are queued in Redis');
  assert.match(
    world.ok(['remember', 'Redis holds the invoice queue, the sessions and the cache']),
    /\nrelated .*\nNothing needs doing/,
  );
  assert.match(world.ok(['list']), /^2 memories in project shop/);
});

test('--home and LUMEN_HOME keep everything in one folder', (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = world.save('x', ['--home', '../odd ?#% [folder]']);
  assert.deepEqual(world.listed([], { env: { LUMEN_HOME: '~/odd ?#% [folder]' } }), [id]);
  assert.deepEqual(hitsOf(world.ok(['--home=../odd ?#% [folder]', 'list'])), [id]);
  assert.deepEqual(fs.readdirSync(world.home).sort(), ['odd ?#% [folder]', 'shop']);
});

test('$EDITOR changes title and content, and text that cannot be saved is kept', (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = world.save('\nPort 80\r\nis open\n', ['--title', 'Ports']);
  const TMPDIR = world.folder('tmp');
  const editing = (script) => ({ env: { TMPDIR, BINARY, EDITOR: `sh '${world.write('my editor', script)}'` } });
  assert.match(world.ok(['edit', id], editing('true')), /nothing changed/);
  assert.match(world.fails(1, ['edit', id], editing('echo x >"$1"; false')), /the editor failed/);
  world.ok(['edit', id], editing(String.raw`printf '\357\273\277Open ports\r\n\r\nPort 443\r\n' >"$1"`));
  const { title, content, revision } = world.memory(id);
  assert.deepEqual([title, content, revision, fs.readdirSync(TMPDIR)], ['Open ports', 'Port 443', 2, []]);

  for (const [script, cause] of [
    ['echo Mine >"$1"', /the first line must be the title/],
    [`echo Mine >>"$1"; "$BINARY" edit ${id} --importance 1 >/dev/null`, /changed by someone else/],
  ]) {
    const error = world.fails(1, ['edit', id], editing(script));
    assert.match(error, cause);
    assert.match(world.read(error.match(/kept in (.*)/)[1]), /Mine/);
  }
  world.ok(['forget', id]);
  assert.match(world.fails(1, ['edit', id], editing('echo opened')), /in the trash/);
});
