import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { hitsOf, idOf, World } from './support/world.mjs';
import { assertStored, writeDuring } from './support/writers.mjs';

const CONFIG = '.config/lumen/config.json';
const DATA = '.local/share/lumen';

test('config lists each setting with its origin, and sets and unsets it', (t) => {
  const world = new World(t);
  world.write(CONFIG, '{\r\n    "hints": false\r\n}\r\n');
  world.ok(['config', 'set', 'brief-tokens', '1500']);
  const { settings } = world.json(['config'], { env: { LUMEN_MEANING: 'off' } });
  const listed = Object.fromEntries(settings.map(({ key, value, origin }) => [key, [value, origin]]));
  assert.deepEqual(listed.briefTokens, [1500, world.path(CONFIG)]);
  assert.deepEqual(listed.meaning, [false, 'LUMEN_MEANING']);
  assert.deepEqual(listed.recallGlobal, [true, 'default']);
  world.ok(['config', 'unset', 'briefTokens']);
  assert.equal(world.ok(['config', 'get', 'briefTokens']), '1000\n');
  assert.equal(fs.readFileSync(world.path(CONFIG), 'utf8'), '{\r\n    "hints": false\r\n}\r\n');
  assert.match(world.run(['config', 'set', 'briefTokens', '5']).stderr, /from 100 to 20000/);
  assert.match(world.run(['config', 'get', 'hint']).stderr, /did you mean 'hints'/);

  const manual = fs.readFileSync(new URL('../../docs/setup.md', import.meta.url), 'utf8');
  for (const { key, variable } of settings) assert.ok(manual.includes(`| \`${key}\` | \`${variable}\` |`), key);
});

test('config set repairs bad values one at a time', (t) => {
  const world = new World(t);
  world.write(CONFIG, '{"briefTokens": "lots", "hints": 7, "dataDir": ""}');
  assert.match(world.run(['config', 'set', 'briefTokens', '800']).stderr, /still to be repaired/);
  world.ok(['config', 'unset', 'hints']);
  world.ok(['config', 'set', 'dataDir', '~/memory']);
  assert.equal(world.json(['status']).data_dir, world.path('memory'));
});

test('setup takes flags, checks them all first, and needs a terminal without them', (t) => {
  const world = new World(t);
  assert.equal(world.run(['setup']).status, 2);
  assert.equal(world.run(['setup', '--recall-global', 'no', '--brief-tokens', 'x']).status, 1);
  assert.ok(!fs.existsSync(world.path(CONFIG)));
  world.ok(['setup', '--recall-global', 'no', '--brief-tokens', '600']);
  assert.deepEqual(JSON.parse(fs.readFileSync(world.path(CONFIG))), { recallGlobal: false, briefTokens: 600 });
});

test('a new data folder takes the data, and unsetting it brings the data back', (t) => {
  const world = new World(t);
  const id = idOf(world.ok(['remember', 'Invoices are queued in Redis']));
  world.write('shared/notes.txt', 'mine');
  world.write('shared/.lumen-moving/0', 'left by a move that was cut short');
  assert.match(world.ok(['config', 'set', 'dataDir', '../shared']), /1 memory moved/);
  assert.ok(!fs.existsSync(world.path(DATA)));
  assert.deepEqual(hitsOf(world.ok(['recall', 'billing backlog'])), [id]);
  world.ok(['doctor']);
  world.ok(['config', 'unset', 'dataDir']);
  assert.deepEqual(fs.readdirSync(world.path('shared')), ['notes.txt']);
  assertStored(world, [id]);
});

test('a move that cannot be made changes nothing', (t) => {
  const world = new World(t);
  const id = idOf(world.ok(['remember', 'Ours']));
  const theirs = idOf(world.ok(['remember', 'Theirs', '--home', world.path('other')]));
  world.write('photos/catalog.db', "another program's");
  for (const folder of ['other', 'photos']) {
    assert.match(world.run(['setup', '--data-dir', world.path(folder)]).stderr, /holds other data/);
  }
  const pinned = world.run(['setup', '--data-dir', '~/new'], { env: { LUMEN_DATA_DIR: world.path(DATA) } });
  assert.match(pinned.stderr, /LUMEN_DATA_DIR/);
  // The config cannot be written where its folder is a file, which shows only after the data has been copied.
  world.write('.config', '');
  assert.equal(world.run(['setup', '--data-dir', '~/new']).status, 1);
  assert.deepEqual(
    fs.readdirSync(world.path('new'), { recursive: true }).filter((name) => name.includes('.')),
    [],
  );
  assertStored(world, [id]);
  world.ok(['show', theirs, '--home', world.path('other')]);
});

test('no acknowledged memory is lost while the data moves under servers', async (t) => {
  const world = new World(t);
  world.ok(['init', '--allow-global']);
  const writers = [{ cwd: 'shop' }, { cwd: 'shop', scope: 'global' }, { cwd: world.repo('blog') }];
  const logs = await writeDuring(world, writers, ['setup', '--data-dir', '~/elsewhere']);
  for (const [number, log] of logs.entries()) {
    assert.deepEqual(log.errors, []);
    assertStored(world, log.saved, writers[number].cwd);
  }
  world.ok(['doctor']);
  world.ok(['config', 'unset', 'dataDir']);
  assertStored(world, logs[1].saved);
});

test("with nothing to move, a folder of memories is taken into use, but not another program's", (t) => {
  const world = new World(t);
  const id = idOf(world.ok(['remember', 'From the old machine', '--home', world.path('restored')]));
  world.write('photos/catalog.db', "another program's");
  assert.match(world.run(['config', 'set', 'dataDir', '~/photos']).stderr, /holds other data/);
  world.ok(['config', 'set', 'dataDir', '~/restored']);
  assertStored(world, [id]);
});
