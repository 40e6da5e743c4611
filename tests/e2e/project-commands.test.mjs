import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { hitsOf, idOf, World } from './support/world.mjs';
import { assertStored, writeDuring } from './support/writers.mjs';

const names = (world) => world.json(['projects']).projects.map((project) => project.name);
const count = (world, cwd) => world.json(['status'], { cwd }).project_counts;

test('a renamed project keeps its folder, its memories and its former name', (t) => {
  const world = new World(t);
  world.ok(['init']);
  const id = idOf(world.ok(['remember', 'Orders live in Postgres']));
  world.ok(['init'], { cwd: world.repo('blog') });
  assert.match(world.run(['projects', 'rename', 'shop', 'Blog']).stderr, /projects merge/);
  world.ok(['projects', 'rename', 'shop', 'market']);
  assert.equal(world.json(['init']).project, 'market');
  assert.deepEqual(names(world), ['blog', 'market']);
  assert.deepEqual(hitsOf(world.ok(['recall', 'Postgres', '--project', 'shop'], { cwd: 'blog' })), [id]);
});

test('a merge carries ids, history, links, use and vectors', async (t) => {
  const world = new World(t);
  const old = { cwd: world.repo('old') };
  for (const cwd of ['shop', 'old']) {
    world.write(`${cwd}/package.json`, '{"name": "shop", "scripts": {"test": "vitest"}}');
    world.ok(['init'], { cwd });
  }
  const scanned = count(world, 'shop').current;
  const first = idOf(world.ok(['remember', 'Invoices are queued in RabbitMQ'], old));
  const second = idOf(world.ok(['remember', 'Invoices are queued in Kafka', '--supersedes', first], old));
  world.ok(['edit', second, '--content', 'Invoices are queued in Redis'], old);
  const server = await world.serve(old);
  await server.call('get_memory', { ids: [second] });
  await server.close();
  world.load([{ content: 'Left without a vector' }], ['--no-vectors'], old);
  const file = world.storeFile('old');

  assert.match(world.run(['projects', 'merge', 'shop', 'shop']).stderr, /both are/);
  world.ok(['projects', 'merge', 'old', 'shop']);
  assert.deepEqual(names(world), ['shop']);
  assert.ok(!fs.existsSync(file));
  const [older, newer] = world.json(['show', first, second], old).memories;
  assert.equal(older.superseded_by, second);
  assert.equal(newer.access_count, 1);
  assert.equal(newer.history.length, 3);
  assert.equal(hitsOf(world.ok(['recall', 'billing backlog']))[0], second);
  assert.equal(count(world).pending_vectors, 1);
  assert.equal(count(world).current, scanned + 2, 'equal scans are kept once');
  assert.equal(world.json(['init'], old).project, 'shop');
  world.ok(['doctor']);
});

test('no acknowledged memory is lost while projects merge under servers', async (t) => {
  const world = new World(t);
  const notes = Array.from({ length: 3000 }, (_, number) => ({ content: `Imported fact ${number}` }));
  world.load(notes, ['--no-vectors'], { cwd: world.repo('old') });
  const writers = [{ cwd: 'old' }, { cwd: 'old' }, { cwd: 'shop' }];
  const logs = await writeDuring(world, writers, ['projects', 'merge', 'old', 'shop']);
  const saved = logs.flatMap((log) => log.saved);
  assert.deepEqual(
    logs.flatMap((log) => log.errors),
    [],
  );
  assertStored(world, saved, 'shop');
  assert.equal(count(world).current, notes.length + saved.length);
  assert.deepEqual(names(world), ['shop']);
  world.ok(['doctor']);
});

test('removing a project needs --force, and works on a damaged one', (t) => {
  const world = new World(t);
  const id = idOf(world.ok(['remember', 'Stays']));
  world.ok(['remember', 'Goes'], { cwd: world.repo('scratch') });
  const file = world.storeFile('scratch');
  assert.match(world.run(['projects', 'remove', 'scratch']).stderr, /--force deletes .* 1 memory/);
  assert.equal(world.json(['projects', 'remove', 'scratch', '--force', '--dry-run']).deleted, false);
  fs.writeFileSync(file, 'x'.repeat(8192));
  world.ok(['projects', 'remove', 'scratch', '--force']);
  assert.ok(!fs.existsSync(file));
  assert.deepEqual(names(world), ['shop']);
  assertStored(world, [id]);
});

test('servers go on after their project is removed', async (t) => {
  const world = new World(t);
  const writers = [{ cwd: world.repo('scratch') }, { cwd: 'shop' }];
  const [removed, other] = await writeDuring(world, writers, ['projects', 'remove', 'scratch', '--force']);
  assert.deepEqual([...removed.errors, ...other.errors], []);
  assert.equal(world.run(['show', removed.saved[0]], { cwd: 'scratch' }).status, 1);
  assertStored(world, removed.after, 'scratch');
  assertStored(world, other.saved, 'shop');
  world.ok(['doctor']);
});

test("reset lists, and with --force deletes Lumen's data and no other file", (t) => {
  const world = new World(t);
  world.env.LUMEN_HOME = world.folder('shared');
  const others = ['config.json', 'global/plan.md', 'notes.db', 'projects/thesis/memories.db'];
  for (const file of others) world.write(`shared/${file}`, '{}');
  const files = () =>
    fs
      .readdirSync(world.path('shared'), { recursive: true })
      .filter((name) => fs.statSync(world.path('shared', name)).isFile());
  const id = idOf(world.ok(['remember', 'In the project']));
  world.ok(['remember', 'Everywhere'], { cwd: world.home });

  const listed = world.json(['reset']);
  assert.deepEqual([listed.deleted, listed.memories], [false, 2]);
  assert.deepEqual(
    [...listed.files, ...others.map((file) => world.path('shared', file))].sort(),
    files()
      .map((file) => world.path('shared', file))
      .sort(),
  );
  assertStored(world, [id]);
  fs.writeFileSync(world.path('shared/catalog.db'), 'x'.repeat(8192));
  world.ok(['reset', '--force']);
  assert.deepEqual(files().sort(), others);
  assert.match(world.ok(['reset', '--force']), /no data/);
});

test('servers go on with empty stores after a reset', async (t) => {
  const world = new World(t);
  const logs = await writeDuring(world, [{ cwd: 'shop' }, { cwd: 'shop' }], ['reset', '--force']);
  for (const log of logs) {
    assert.deepEqual(log.errors, []);
    assert.equal(world.run(['show', log.saved[0]]).status, 1);
    assertStored(world, log.after);
  }
  world.ok(['doctor']);
});
