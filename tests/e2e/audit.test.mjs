import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { test } from 'node:test';
import { BINARY, idOf, WORDS_ONLY, World } from './support/world.mjs';

const KINDS = ['conflicts', 'duplicates', 'stale', 'expired', 'never_recalled'];
const idsIn = (section) => section.shown.map((entry) => [entry.memory.id, entry.other?.id].filter(Boolean));

test('audit lists each kind of trouble, and the command beside it fixes it', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const project = world.repo("Ann's shop");
  const here = { cwd: project };
  world.write(`${project}/tax.py`, 'RATE = 19\n');
  const [small, large, original, copy, stale, expired] = [
    ['Upload limit is 10 MB'],
    ['Upload limit is 50 MB'],
    ['Deploys run from the main branch.'],
    ['deploys run from the main branch'],
    ['Sales tax is set in tax.py:1'],
    ['Code freeze this week', '--expires-at', '2020-01-01'],
  ].map(([content, ...args]) => world.save(content, args, here));
  const old = (content) => ({ content, created_at: '2020-01-01' });
  world.load([old('The logo is teal'), old('Invoices are sent on Mondays')], ['--no-vectors'], here);
  const [unused, used] = ['teal', 'Mondays'].map((word) => idOf(world.ok(['recall', word], here)));
  world.write(`${project}/tax.py`, 'RATE = 21\n');
  const server = await world.serve(here);
  await server.call('get_memory', { ids: [used] });
  await server.close();

  const args = ['audit', '--project', project];
  const found = world.json(args);
  assert.deepEqual(
    KINDS.map((kind) => idsIn(found[kind])),
    [[[small, large]], [[copy, original]], [[stale]], [[expired]], [[unused]]],
  );
  const text = world.ok(args);
  assert.match(text, /10 MB, now 50 MB/);
  assert.match(text, /changed: tax\.py:1/);
  const env = { ...world.env, PATH: `${path.dirname(BINARY)}:${world.env.PATH}` };
  for (const kind of KINDS) {
    const { command } = found[kind].shown[0].fixes[0];
    assert.ok(text.includes(command));
    execFileSync('sh', ['-c', command], { env, cwd: world.home });
  }
  assert.match(world.ok(args), /^Audited 4 memories in .*\. Nothing needs attention\.\n$/);
});

test('a dismissed pair is passed over until one of its texts changes', (t) => {
  const world = new World(t);
  const global = world.save('Indent with 2 spaces', [], { cwd: world.home });
  const own = world.save('Indent with 4 spaces');
  const [conflict] = world.json(['audit']).conflicts.shown;
  assert.deepEqual(
    conflict.fixes.map((fix) => fix.command),
    [`lumen edit ${global}`, `lumen audit --dismiss ${global} ${own}`],
  );
  assert.match(world.fails(2, ['audit', '--dismiss', own]), /ids of two memories/);
  assert.match(world.fails(1, ['audit', '--dismiss', own, own]), /both ids name/);
  assert.match(world.ok(['audit', '--dismiss', own, global]), /both true/);
  world.ok(['edit', own, '--importance', '5']);
  assert.equal(world.json(['audit']).conflicts.count, 0);
  world.ok(['edit', own, '--content', 'Indent with 8 spaces']);
  assert.equal(world.json(['audit']).conflicts.count, 1);
});

test('audit finds a pair that lies far apart, leaves one of several copies, and counts what it does not show', (t) => {
  const world = new World(t, WORDS_ONLY);
  const word = (n) => n.toString(26).replace(/./g, (digit) => 'bcdfghjklmnpqrstvwxzaeiouy'[Number.parseInt(digit, 26)]);
  const filler = Array.from({ length: 2000 }, (_, n) => ({
    content: `Ask ${word(n + 9e4)} about ${word(n * 7 + 2e5)} ${word(n * 3 + 3e5)}`,
    created_at: '2020-01-01',
  }));
  const copies = ['Builds run on Linux', 'builds run on Linux.', 'Builds run on linux!'].map((content) => ({
    content,
  }));
  world.load([
    { content: 'The session timeout is 30 minutes' },
    ...copies,
    ...filler,
    { content: 'The session timeout is 45 minutes' },
  ]);
  const found = world.json(['audit', '--limit', '3']);
  assert.deepEqual([found.conflicts.count, found.duplicates.count, found.never_recalled.count], [1, 2, 2000]);
  assert.equal(new Set(found.duplicates.shown.map((entry) => entry.memory.id)).size, 2);
  assert.match(world.ok(['audit', '--limit', '3']), /^1997 more; --limit 2000 shows all\.$/m);
});
