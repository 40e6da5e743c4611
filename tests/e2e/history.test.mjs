// Authors, diffs, restore, undo, reads of the past, and the expected revision.
import assert from 'node:assert/strict';
import test from 'node:test';
import { dataFolder, query } from './support/stores.mjs';
import { hitsOf, sleep, WORDS_ONLY, World } from './support/world.mjs';

/** An instant that lies after all that has happened, and before all that follows. */
async function moment() {
  await sleep(3);
  const now = new Date().toISOString();
  await sleep(3);
  return now;
}

const states = (world, ...ids) => ids.map((id) => world.memory(id).state);

test('history shows who made each revision, and what it changed', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.git('shop', 'switch', '-qc', 'limits');
  const commit = world.git('shop', 'rev-parse', 'HEAD');
  const server = await world.serve({ client: 'cursor' });
  const id = await server.save('Uploads\nThe limit is 10 MB', { tags: ['api'] });
  await server.call('update_memory', { id, old_text: '10 MB', new_text: '50 MB\u001b[2J', importance: 5 });
  world.ok(['forget', id]);

  const { revisions } = world.json(['history', id]);
  assert.deepEqual(
    revisions.map((one) => [one.revision, one.action, one.client, one.door, one.branch, one.commit]),
    [
      [1, 'saved', 'cursor', 'mcp', 'limits', commit],
      [2, 'edited', 'cursor', 'mcp', 'limits', commit],
      [3, 'trashed', '', 'cli', 'limits', commit],
    ],
  );
  assert.equal(new Set(revisions.map((one) => one.run)).size, 2);
  assert.equal(new Set(revisions.map((one) => one.change)).size, 3);
  const text = world.ok(['history', id.slice(0, 8)]);
  assert.match(text, /Revision 2, edited: .* by cursor \(mcp\) on limits at \w{7}, run r_\w+, change c_\w+\n/);
  assert.match(text, /importance: 3 → 5\n.*@@.*\n +Uploads\n +-The limit is 10 MB\n +\+The limit is 50 MB/);
  assert.ok(!text.includes('\u001b'));
  assert.deepEqual(world.json(['history', id, '--limit', '1', '--revision', '2']).revisions, [revisions[1]]);
  assert.deepEqual(
    world.json(['history']).changes.map((one) => one.action),
    ['trashed', 'edited', 'saved'],
  );
  assert.equal(world.json(['history', '--client', 'Cursor']).changes.length, 2);
});

test('restore brings back a trashed memory, a superseded one and an earlier revision', async (t) => {
  const world = new World(t);
  const server = await world.serve();
  const id = await server.save('Invoices are queued in Redis', { tags: ['queue'] });
  await server.call('update_memory', { id, content: 'The logo is teal', tags: ['design'] });
  await server.call('forget', { id });
  assert.match(world.ok(['restore', id]), /^Restored .* as revision 4: The logo is teal/);
  assert.match(world.ok(['restore', id]), /nothing changed/);

  const successor = await server.save('The logo is red', { supersedes: id });
  assert.ok(world.ok(['restore', id, '--revision', '1']).includes(`lumen supersede ${successor} ${id}`));
  const { content, tags, state, superseded_by, revision } = world.memory(id);
  assert.deepEqual(
    [content, tags, state, superseded_by, revision],
    ['Invoices are queued in Redis', ['queue'], 'active', null, 6],
  );
  assert.equal(hitsOf(await server.call('recall', { query: 'where do bills wait' }))[0], id);
  assert.match(world.fails(1, ['restore', id, '--revision', '7']), /no revision 7; its latest is 6/);

  const expired = world.save('Freeze', ['--expires-at', '2020-01-01']);
  world.ok(['forget', expired]);
  assert.match(world.ok(['restore', expired]), /has expired.*--expires-at never/);
});

test('undo takes back the whole of the last change, and can itself be undone', (t) => {
  const world = new World(t, WORDS_ONLY);
  assert.match(world.fails(1, ['undo']), /no change to undo in project shop/);
  const old = world.save('Upload limit is 10 MB');
  const next = world.save('Upload limit is 50 MB', ['--supersedes', old]);
  assert.match(world.ok(['undo', '--dry-run']), /^Would undo the change .* in 2 memories/);
  assert.deepEqual(states(world, old, next), ['superseded', 'active']);
  world.ok(['undo']);
  assert.deepEqual(states(world, old, next), ['active', 'trashed']);
  assert.match(world.ok(['undo']), /^Undid the undo/);
  assert.deepEqual(states(world, old, next), ['superseded', 'active']);
});

test('changes are undone one after the other by their ids, dates and scope included', (t) => {
  const world = new World(t, WORDS_ONLY);
  world.ok(['init', '--allow-global']);
  const id = world.save('One');
  const first = world.memory(id);
  world.ok(['edit', id, '--content', 'Two']);
  world.ok(['edit', id, '--content', 'Three', '--global']);
  const [third, second] = world.json(['history']).changes;
  assert.deepEqual([third.action, third.memories], ['moved', 1]);

  const early = world.run(['undo', '--change', second.change]);
  assert.equal(early.status, 1);
  assert.match(early.stdout, /Nothing is safe to undo.*\n.*\n.*cli changed it afterwards, in revision 3/);
  world.ok(['undo', '--change', third.change]);
  world.ok(['undo', '--change', second.change]);
  assert.deepEqual(world.memory(id), { ...first, revision: 5, latest_revision: 5, history: world.memory(id).history });
  assert.deepEqual(world.listed(['--global']), []);
  assert.match(world.ok(['undo', '--change', second.change]), /Nothing is left to undo/);
});

test("undoing a run spares other runs, and never overwrites someone's later edit", async (t) => {
  const world = new World(t, WORDS_ONLY);
  const [edited, trashed, contested] = ['Use pnpm', 'Use tabs', 'Port is 80'].map((text) => world.save(text));
  const earlier = await (await world.serve()).save('From an earlier run');
  world.save('Start', [], { cwd: world.repo('blog') });
  const server = await world.serve();
  const added = await server.save('Wrong fact');
  const abroad = await server.save('Wrong elsewhere', { project: 'blog' });
  const adopted = await server.save('Right fact');
  await server.call('update_memory', { id: edited, content: 'Use yarn' });
  await server.call('update_memory', { id: edited, append: 'Always' });
  await server.call('forget', { id: trashed });
  await server.call('update_memory', { id: contested, content: 'Port is 81' });
  world.ok(['edit', contested, '--content', 'Port is 8080']);
  world.ok(['edit', adopted, '--importance', '5']);
  await server.call('update_memory', { id: contested, append: 'Probably' });

  const preview = world.run(['undo', '--run', 'last']);
  assert.equal(preview.status, 1);
  assert.match(preview.stdout, /^Would undo what run r_\w+ wrote, in 5 memories/);
  assert.equal(world.memory(added).state, 'active');

  const result = world.json(['undo', '--run', 'last', '--force']);
  assert.deepEqual(result.spared.map((one) => one.id).sort(), [contested, adopted].sort());
  assert.deepEqual(
    [edited, contested].map((id) => world.memory(id).content),
    ['Use pnpm', 'Port is 8080'],
  );
  assert.deepEqual(states(world, added, trashed, adopted, earlier), ['trashed', 'active', 'active', 'active']);
  assert.equal(world.memory(abroad, { cwd: 'blog' }).state, 'trashed');
  assert.deepEqual(hitsOf(await server.call('recall', { query: 'wrong yarn' })), []);

  world.ok(['undo', '--change', result.undo]);
  assert.equal(world.memory(edited).content, 'Use yarn\nAlways');
  assert.equal(world.memory(abroad, { cwd: 'blog' }).state, 'active');
});

test('undo takes back one client, or one import with its global memories', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const before = await (await world.serve({ client: 'cursor' })).save('Cursor, before');
  const since = await moment();
  const after = await (await world.serve({ client: 'cursor' })).save('Cursor, after');
  world.load([...Array.from({ length: 2500 }, (_, n) => ({ content: `Row ${n}` })), { content: 'G', scope: 'global' }]);
  const codex = await (await world.serve({ client: 'codex' })).save('Codex');

  assert.equal(world.json(['undo', '--import', '--force']).count, 2501);
  assert.equal(world.json(['undo', '--client', 'Cursor', '--since', since, '--force']).count, 1);
  assert.deepEqual(world.listed(), [codex, before]);
  assert.equal(world.json(['undo', '--client', 'cursor', '--force']).count, 1);
  assert.deepEqual(states(world, before, after), ['trashed', 'trashed']);
  assert.match(world.fails(1, ['undo', '--client', 'zed', '--force']), /client 'zed' wrote nothing here/);
  assert.match(world.fails(1, ['undo', '--run', '', '--force']), /is empty/);
  assert.match(world.fails(1, ['undo', '--client', 'cursor', '--import']), /give one of/);

  const calls = query(
    `${dataFolder(world)}/activity.db`,
    "SELECT DISTINCT door, outcome FROM calls WHERE operation = 'import'",
  );
  assert.deepEqual(calls, [{ door: 'import', outcome: 'ok' }]);
});

test('undo leaves no link that leads into the trash or round in a circle', (t) => {
  const world = new World(t, WORDS_ONLY);
  const last = () => world.json(['history', '--limit', '1']).changes[0].change;
  const a = world.save('A');
  const b = world.save('B');
  const saving = last();
  world.ok(['supersede', a, b]);
  assert.match(world.run(['undo', '--change', saving]).stdout, new RegExp(`taken the place of ${a}`));
  world.ok(['restore', a]);
  const restoring = last();
  world.ok(['supersede', b, a]);
  assert.match(world.run(['undo', '--change', restoring]).stdout, new RegExp(`taken the place of ${b}`));
  assert.deepEqual(states(world, a, b), ['active', 'superseded']);
});

test('a project without the grant neither restores nor undoes global memories', (t) => {
  const world = new World(t, WORDS_ONLY);
  const own = world.save('Own');
  const global = world.save('Global', [], { cwd: world.home });
  const { change } = world.json(['history']).changes[0];
  assert.match(world.run(['undo', '--change', change]).stdout, /may not change global memories/);
  assert.match(world.fails(1, ['restore', global]), /may not change global memories/);
  world.ok(['undo']);
  assert.deepEqual(states(world, own, global), ['trashed', 'active']);
});

test('recall and list show what the project believed at an earlier time', async (t) => {
  const world = new World(t);
  const server = await world.serve();
  const old = await server.save('The upload limit is 10 MB');
  const edited = await server.save('Deploys run on Friday', { tags: ['ops'], importance: 5 });
  const trashed = await server.save('Invoices are queued in Redis');
  const as_of = await moment();
  const next = await server.save('The upload limit is 50 MB', { supersedes: old });
  await server.call('update_memory', { id: edited, content: 'Deploys run on Monday', tags: ['ci'], importance: 1 });
  await server.call('forget', { id: trashed });

  assert.deepEqual(hitsOf(await server.call('recall', { query: 'upload limit' })), [next]);
  assert.deepEqual(hitsOf(await server.call('recall', { query: 'upload limit', as_of })), [old]);
  const reply = await server.call('recall', { query: 'when do deploys run', as_of, tags: ['ops'] });
  assert.match(reply, /as of \d{4}-.* UTC.*\n.*Deploys run on Friday \(.*revision 1\)/);
  assert.equal(hitsOf(world.ok(['recall', 'where do bills wait', '--as-of', as_of]))[0], trashed);

  assert.deepEqual(hitsOf(await server.call('list_memories', { as_of })), [trashed, edited, old]);
  assert.deepEqual(world.listed(['--as-of', as_of, '--sort', 'importance']), [edited, trashed, old]);
  assert.deepEqual(world.listed(['--as-of', as_of, '--tag', 'ci']), []);
  assert.deepEqual(world.listed(['--as-of', as_of, '--state', 'trashed']), []);
  assert.deepEqual(world.listed(['--as-of', '1d']), []);
  assert.deepEqual(world.listed(['--as-of', '2999-01-01']), world.listed());
  assert.match(await server.refused('recall', { query: 'x', as_of: '01/02/2027' }), /as_of/);
});

test('an imported memory counts from its own date, and a day ends at the same instant in every zone', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.load([{ content: 'Freeze', created_at: '2025-12-31T23:30:00-05:00', expires_at: '2026-02-01' }]);
  for (const TZ of ['UTC', 'Asia/Tokyo', 'America/New_York']) {
    const server = await world.serve({ env: { TZ } });
    for (const [as_of, count] of Object.entries({ '2025-12-31': 0, '2026-01-01': 1, '2026-02-02': 0 })) {
      assert.equal(world.listed(['--as-of', as_of], { env: { TZ } }).length, count);
      assert.equal(hitsOf(await server.call('recall', { query: 'freeze', as_of })).length, count);
    }
  }
});

test('of several edits that expect one revision, one goes through', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = world.save('Start');
  const servers = await Promise.all([1, 2, 3, 4].map(() => world.serve()));
  const answers = await Promise.all(
    servers.map((server, n) =>
      server.request('tools/call', { name: 'update_memory', arguments: { id, append: `${n}`, expected_revision: 1 } }),
    ),
  );
  const refusals = answers.filter(({ result }) => result.isError);
  assert.equal(refusals.length, 3);
  assert.match(refusals[0].result.content[0].text, /is at revision 2, not 1, so nothing was changed/);
  assert.match(world.fails(1, ['edit', id, '--title', 'Late', '--expected-revision', '1']), /at revision 2/);
  assert.match(world.ok(['edit', id, '--title', 'Fresh', '--expected-revision', '2']), /revision 3/);
  assert.match(await servers[0].refused('update_memory', { id, expected_revision: 3 }), /nothing to change/);
});
