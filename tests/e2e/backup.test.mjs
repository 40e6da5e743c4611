// `lumen backup`, and the backups that Lumen takes by itself.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { filesHolding } from './support/bytes.mjs';
import { skipWithoutNamespaces as skip } from './support/namespace.mjs';
import { damageIn, dataFolder, query } from './support/stores.mjs';
import { eventually, hitsOf, WORDS_ONLY, World } from './support/world.mjs';
import { writeDuring } from './support/writers.mjs';

const backups = (world) => world.json(['backup', 'list']).backups;
const idsIn = (file) => query(file, 'SELECT id FROM memories').map(({ id }) => id);

test('a day with a write gets one backup, by a command or a server, and doctor shows its age', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.ok(['list']);
  assert.deepEqual(backups(world), []);
  const id = world.save('First');
  world.save('Second');
  const [daily, ...more] = backups(world);
  assert.deepEqual([daily.reason, idsIn(daily.file), more], ['daily', [id], []]);
  assert.equal(fs.statSync(daily.file).mode & 0o777, 0o600);

  const earlier = new Date(Date.now() - 73 * 3600e3).toISOString().replaceAll(':', '');
  fs.renameSync(daily.file, path.join(path.dirname(daily.file), `${earlier}-daily.db`));
  const server = await world.serve();
  await server.call('recall', { query: 'first' });
  assert.match(world.run(['doctor']).stdout, /backups.*the newest is 3 days old/);
  await server.save('Third');
  await eventually(() => backups(world).length === 2);
});

test('a store that is emptied or deleted is not started anew over its backups', (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = world.save('Orders live in Postgres');
  const file = world.storeFile();
  for (const [state, lose] of Object.entries({ empty: fs.truncateSync, missing: fs.rmSync })) {
    lose(file);
    world.run(['erase', '--matching', 'nothing', '--dry-run']);
    assert.match(world.ok(['projects', 'remove', 'shop', '--dry-run']), /an unknown number of memories/);
    for (const command of [
      ['backup', 'create'],
      ['setup', '--data-dir', world.path('elsewhere')],
      ['recall', 'orders'],
      ['remember', 'Something new'],
      ['doctor'],
    ]) {
      const { status, stdout, stderr } = world.run(command);
      assert.equal(status, 1);
      assert.match(stdout + stderr, new RegExp(`is ${state}: restore it from a backup with 'lumen backup restore`));
    }
    world.ok(['backup', 'restore', '--force']);
    assert.deepEqual(world.listed(), [id]);
  }
  fs.rmSync(path.dirname(file), { recursive: true });
  assert.deepEqual([world.save('A new start')], world.listed());
});

test('a large store is backed up by a process that outlives the command', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.load(Array.from({ length: 40 }, (_, n) => ({ content: `Note ${n} ${'-'.repeat(200_000)}` })));
  await eventually(() => backups(world).length === 1);
  assert.equal(idsIn(backups(world)[0].file).length, 40);
});

test('a backup and a restore while agents write lose no acknowledged write', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const writers = [{ cwd: 'shop' }, { cwd: 'shop' }];
  const first = await writeDuring(world, writers, ['backup', 'create']);
  const manual = backups(world).find(({ reason }) => reason === 'manual');
  assert.deepEqual(damageIn(manual.file), []);
  for (const log of first) assert.ok(log.saved.slice(0, 5).every((id) => idsIn(manual.file).includes(id)));

  const logs = await writeDuring(world, writers, ['backup', 'restore', manual.name, '--force'], { cwd: 'shop' });
  const [live, former] = [idsIn(world.storeFile()), idsIn(backups(world)[0].file)];
  for (const log of logs) {
    assert.deepEqual(log.errors, []);
    assert.ok(log.after.every((id) => live.includes(id)));
    assert.ok(log.saved.every((id) => live.includes(id) || former.includes(id)));
  }
  assert.doesNotMatch(world.run(['doctor']).stdout, /does not agree|damaged/);
});

test('a running server follows a restore, which asks first and can be taken back', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const kept = world.save('Kept walrus');
  const server = await world.serve();
  const later = await server.save('Later walrus');
  const found = async () => hitsOf(await server.call('recall', { query: 'walrus' })).sort();
  assert.equal((await found()).length, 2);
  assert.match(world.fails(1, ['backup', 'restore']), /nothing was changed; --force/);
  assert.match(world.fails(1, ['backup', 'restore', '1999', '--force']), /project shop has no backup '1999'/);
  const { former } = world.json(['backup', 'restore', '--force']);
  assert.deepEqual(await found(), [kept]);
  world.ok(['backup', 'restore', former.name, '--force']);
  assert.deepEqual(await found(), [kept, later].sort());
});

test('a damaged store points to its backup and is set aside, and a damaged backup is refused', (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = world.save('Kept');
  const store = world.storeFile();
  const [daily] = backups(world);
  const [manual] = world.json(['backup', 'create']).backups;
  fs.truncateSync(manual.file, 20_000);
  assert.match(world.fails(1, ['backup', 'restore', '--force']), /manual\.db is damaged/);
  assert.deepEqual(world.listed(), [id]);
  fs.rmSync(manual.file);

  fs.writeFileSync(store, 'not a database '.repeat(500));
  assert.match(world.run(['backup', 'create']).stderr, /no backup of project shop: .*damaged/);
  const command = world.fails(1, ['list']).match(/'lumen (backup restore .*)'/)[1];
  assert.ok(command.includes(daily.name));
  const { former } = world.json([...command.split(' '), '--force']);
  assert.equal(fs.readFileSync(former.file, 'utf8'), 'not a database '.repeat(500));
  assert.deepEqual(world.listed(), [id]);
});

test('a restore that is killed at any rename or removal leaves the damaged store or the whole one', { skip }, (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = world.save('Kept');
  const store = world.storeFile();
  let kills = 0;
  for (const calls of ['/^rename', '/^unlink', 'fsync']) {
    for (let nth = 1, isKilled = true; isKilled; nth++) {
      fs.writeFileSync(store, 'not a database '.repeat(500));
      const killer = ['-f', '-o', '/dev/null', '-e', `inject=${calls}:signal=KILL:when=${nth}`];
      const through = (command) => ['strace', [...killer, ...command]];
      isKilled = world.run(['backup', 'restore', '--force'], { through }).signal === 'SIGKILL';
      kills += isKilled;
      const { stdout, stderr } = world.run(['list']);
      assert.ok(stdout.includes(id) || (isKilled && stderr.includes('is damaged')), `${calls} ${nth}: ${stdout}`);
    }
  }
  assert.ok(kills >= 5);
});

test('erase reaches backups, also for text that only they hold, and they move and go with the data', (t) => {
  const world = new World(t, WORDS_ONLY);
  const kept = world.save('Kept');
  const id = world.save('The code is zanzibar');
  const [{ file }] = world.json(['backup', 'create']).backups;
  world.save('The other code is timbuktu');
  fs.copyFileSync(file, path.join(path.dirname(file), '.unfinished-daily'));
  assert.equal(world.json(['erase', id, '--force']).copies, 1);
  assert.deepEqual(filesHolding(dataFolder(world), 'zanzibar'), []);
  world.ok(['backup', 'restore', '--force']);
  assert.deepEqual(world.listed(), [kept]);
  world.ok(['erase', '--matching', 'timbuktu', '--force']);
  assert.deepEqual(filesHolding(dataFolder(world), 'timbuktu'), []);

  const names = backups(world).map(({ name }) => name);
  world.ok(['config', 'set', 'dataDir', world.path('moved')]);
  assert.deepEqual(
    backups(world).map(({ name }) => name),
    names,
  );
  world.ok(['reset', '--force']);
  assert.deepEqual(filesHolding(world.home, 'Kept'), []);
});
