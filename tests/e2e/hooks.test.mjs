import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { text } from 'node:stream/consumers';
import test from 'node:test';
import { filesHolding } from './support/bytes.mjs';
import { runClaude } from './support/claude.mjs';
import { BINARY, hitsOf, idOf, World } from './support/world.mjs';

const SVG = 'Uploads refuse SVG files because they can carry scripts. Convert logos to PNG first.';
const PROMPT = 'A merchandiser cannot upload a logo as an SVG file. Is that a bug?';

const hook = (world, event, payload = {}, options = {}) =>
  world.ok(['hook', event], { input: JSON.stringify({ cwd: world.project, ...payload }), cwd: '.', ...options });

/** Important decisions, enough to keep plain notes out of the brief. */
function fillBrief(world) {
  const decision = (i) => ({ content: `Queue ${i} is drained by worker ${i}`, category: 'decision', importance: 5 });
  world.load(Array.from({ length: 80 }, (_, i) => decision(i)));
}

test('the brief comes once per context, and again after compaction', (t) => {
  const world = new World(t);
  const id = idOf(world.ok(['remember', SVG]));
  const start = (source, session_id = 'one') => hook(world, 'session-start', { source, session_id });
  const brief = start('startup');
  assert.deepEqual(hitsOf(brief), [id]);
  assert.match(brief, /do not call lumen_activate/);
  assert.equal(start('startup'), '');
  assert.equal(start('resume'), '');
  assert.equal(start('compact'), brief);
  assert.equal(start('compact'), '');
  hook(world, 'prompt', { session_id: 'one', prompt: 'go on' });
  assert.equal(start('compact'), brief);
  assert.equal(start('resume', 'two'), brief);
});

test('of hooks that fire at once, one gives the brief', async (t) => {
  const world = new World(t);
  world.ok(['remember', SVG]);
  const outputs = await Promise.all(
    Array.from({ length: 4 }, () => {
      const child = spawn(BINARY, ['hook', 'session-start'], { cwd: world.project, env: world.env });
      child.stdin.end(JSON.stringify({ session_id: 'one', source: 'startup' }));
      return text(child.stdout);
    }),
  );
  assert.equal(outputs.filter(Boolean).length, 1);
});

test('a hint bears on the prompt, comes once in a conversation, and skips what the brief showed', (t) => {
  const world = new World(t);
  const id = idOf(world.ok(['remember', SVG]));
  world.ok(['remember', 'Releases are frozen in the last week of November']);
  const prompt = (session_id, words = PROMPT, options = {}) =>
    hook(world, 'prompt', { session_id, prompt: words }, options);
  assert.deepEqual(hitsOf(prompt('one')), [id]);
  assert.equal(prompt('one'), '');
  assert.deepEqual(hitsOf(prompt('two', `${'log line\n'.repeat(20000)}${`${PROMPT} `.repeat(4)}`)), [id]);
  for (const idle of ['What is the capital of Peru?', 'thanks', 'first', '']) assert.equal(prompt('three', idle), '');
  assert.equal(prompt('three', PROMPT, { env: { LUMEN_HINTS: 'off' } }), '');
  assert.deepEqual(hitsOf(prompt('three', PROMPT, { env: { LUMEN_MEANING: 'off' } })), [id]);
  hook(world, 'session-start', { session_id: 'four' });
  assert.equal(prompt('four'), '');
});

test('hints are three at most, and a second hook for the same prompt adds none', (t) => {
  const world = new World(t);
  for (const area of ['brands', 'banners', 'avatars', 'badges', 'icons']) world.ok(['remember', `${SVG} (${area})`]);
  assert.equal(hitsOf(hook(world, 'prompt', { session_id: 'one', prompt: PROMPT })).length, 3);
  assert.equal(hook(world, 'prompt', { session_id: 'one', prompt: PROMPT }), '');
});

test('hooks save no text and count no access', (t) => {
  const world = new World(t);
  const id = idOf(world.ok(['remember', SVG]));
  assert.match(hook(world, 'prompt', { session_id: 'quokka-session', prompt: `${PROMPT} quokka` }), /SVG/);
  hook(world, 'session-start', { session_id: 'quokka-session' });
  assert.deepEqual(filesHolding(world.json(['status']).data_dir, 'quokka'), []);
  assert.equal(world.json(['show', id]).memories[0].access_count, 0);
});

test('a failing hook never blocks the prompt', async (t) => {
  const world = new World(t);
  const exitsZero = (args, input) => assert.equal(world.run(['hook', ...args], { input }).status, 0, args.join(' '));
  const both = (input) => {
    for (const event of ['session-start', 'prompt']) exitsZero([event, '--client', 'claude-code'], input);
  };
  const payload = JSON.stringify({ session_id: 'one', prompt: PROMPT });
  both(payload);
  assert.ok(!fs.existsSync(world.path('.local')), 'a missing store stays missing');

  const id = idOf(world.ok(['remember', SVG]));
  for (const input of ['', '{', '[1]', Buffer.from([0xff, 0xfe, 0x00]), 'x'.repeat(5 << 20)]) both(input);
  for (const args of [[], ['no-such-event'], ['prompt', '--no-such-flag'], ['prompt', '--client', 'none']])
    exitsZero(args, payload);

  const file = world.storeFile();
  const locks = [file, `${world.json(['status']).data_dir}/activity.db`].map((path) => new DatabaseSync(path));
  for (const lock of locks) lock.exec('BEGIN IMMEDIATE');
  assert.deepEqual(hitsOf(hook(world, 'prompt', { session_id: 'locked', prompt: PROMPT })), [id]);
  for (const lock of locks) lock.close();

  fs.writeFileSync(file, Buffer.alloc(100, 'x'), { flag: 'r+' });
  both(payload);
  world.write('broken/config.json', '{');
  exitsZero(['prompt', '--home', world.path('broken')], payload);

  const withOpenInput = spawn(BINARY, ['hook', 'prompt'], { cwd: world.project, env: world.env });
  assert.deepEqual(await once(withOpenInput, 'exit'), [0, null]);
});

test('after install, Claude Code gets the brief and a hint, and may remember and recall unasked', async (t) => {
  const world = new World(t);
  fillBrief(world);
  const id = idOf(world.ok(['remember', SVG]));
  world.folder('.claude');
  world.ok(['install', '--yes', '--client', 'claude-code']);
  const calls = [
    { name: 'mcp__lumen__remember', input: { content: 'Logos are 512 pixels wide' } },
    { name: 'mcp__lumen__recall', input: { query: 'logo width' } },
    { name: 'mcp__lumen__forget', input: { id } },
  ];
  // Tool search is what hides tools that do not ask to stay loaded.
  const { requests, results } = await runClaude(world, PROMPT, { calls, env: { ENABLE_TOOL_SEARCH: 'true' } });
  const first = requests.find((request) => request.tools?.length > 0);
  const seen = JSON.stringify(first);
  assert.match(seen, /Lumen's brief for project shop.*drained by worker/);
  assert.match(seen, new RegExp(`may bear on this[^[]*\\[${id}\\]`));
  const loaded = first.tools.filter((tool) => !tool.defer_loading).map((tool) => tool.name);
  assert.ok(loaded.includes('mcp__lumen__remember') && loaded.includes('mcp__lumen__recall'), loaded.join());
  assert.deepEqual(
    results.map((result) => result.isError),
    [false, false, true],
  );
  assert.equal(hitsOf(results[1].text)[0], idOf(results[0].text));
});

test('a rare identifier in a prompt brings its memory, and stop words bring none', (t) => {
  const world = new World(t);
  world.ok(['remember', SVG]);
  const id = idOf(world.ok(['remember', 'It is in the stock update that rows are locked by id, or 40P01 follows']));
  for (const env of [{}, { LUMEN_MEANING: 'off' }]) {
    const prompt = (words) => hitsOf(hook(world, 'prompt', { prompt: words }, { env }));
    assert.deepEqual(prompt('I am getting 40P01 again, can you take a look?'), [id]);
    assert.deepEqual(prompt('is it in the'), []);
  }
});
