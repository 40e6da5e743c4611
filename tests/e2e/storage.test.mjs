// Nothing that was acknowledged is lost, whatever other processes and the disk do.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { survey } from './support/bytes.mjs';
import { skipWithoutNamespaces as skip, unprivileged, withMounts } from './support/namespace.mjs';
import { damageIn, dataFolder, query, whileLocked } from './support/stores.mjs';
import { eventually, hitsOf, WORDS_ONLY, World } from './support/world.mjs';

const times = (count, action) => Promise.all(Array.from({ length: count }, (_, n) => action(n)));

/** A world whose project holds one memory. */
function stocked(t) {
  const world = new World(t, WORDS_ONLY);
  const id = world.save('Invoices are queued in Redis');
  return { world, id, file: world.storeFile(), data: dataFolder(world) };
}

async function assertReads(server, id) {
  for (const [tool, args] of [
    ['recall', { query: 'invoices' }],
    ['get_memory', { id }],
    ['list_memories'],
    ['lumen_activate'],
  ]) {
    assert.ok(hitsOf(await server.call(tool, args)).includes(id), tool);
  }
}

test('eight processes save 200 notes each into one project with no lock error', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const ids = await times(8, async (writer) => {
    const server = await world.serve();
    return times(200, (n) => server.save(`Writer ${writer} note ${n}`));
  });
  assert.deepEqual(world.listed(['--limit', '9999']).sort(), ids.flat().sort());
  assert.deepEqual(damageIn(world.storeFile()), []);
});

test('sixteen servers that start at once on an empty data folder make one project', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const servers = await times(16, () => world.serve());
  const shared = await times(16, (n) => servers[n].save('Log'));
  assert.equal(new Set(shared).size, 1);
  await times(16, (n) => servers[n].call('update_memory', { id: shared[0], append: `Line ${n}` }));
  assert.equal(new Set(world.memory(shared[0]).content.split('\n')).size, 17);
  assert.deepEqual(
    world.json(['projects']).projects.map((project) => project.memories),
    [1],
  );
  assert.deepEqual(damageIn(world.storeFile()), []);
});

test('what was acknowledged survives a kill in the middle of other saves', async (t) => {
  const world = new World(t, WORDS_ONLY);
  for (const acknowledged of [1, 7, 30]) {
    const server = await world.serve();
    const saves = Array.from({ length: 100 }, (_, n) => server.save(`Round ${acknowledged} note ${n}`));
    const settled = Promise.allSettled(saves);
    await saves[acknowledged - 1];
    await server.kill();
    const listed = world.listed(['--limit', '999']);
    for (const { value } of await settled) assert.ok(!value || listed.includes(value));
    assert.equal(query(world.storeFile(), 'SELECT seq FROM revisions').length, listed.length);
  }
  assert.deepEqual(damageIn(world.storeFile()), []);
});

test('reads go on while another process holds the locks, and a write waits its turn', async (t) => {
  const { world, id, file, data } = stocked(t);
  const server = await world.serve();
  const [saving] = await whileLocked(file, async () => {
    await whileLocked(path.join(data, 'catalog.db'), () =>
      whileLocked(path.join(data, 'activity.db'), async () => {
        await assertReads(server, id);
        assert.deepEqual(hitsOf(world.ok(['recall', 'invoices'])), [id]);
      }),
    );
    return [server.save('After the lock')];
  });
  assert.deepEqual([await saving, id], world.listed());
  await eventually(() => world.memory(id).access_count === 2);
});

test('the WAL stays small beside an idle reader', async (t) => {
  const { world, id, file } = stocked(t);
  await assertReads(await world.serve(), id);
  const writer = await world.serve();
  await times(100, (n) => writer.call('update_memory', { id, content: `${n} ${'.'.repeat(200_000)}` }));
  assert.ok(fs.statSync(file).size > 15e6);
  assert.ok(fs.statSync(`${file}-wal`).size < 6e6);
});

test('a damaged store is named and kept, and other projects go on working', async (t) => {
  const { world, id, file } = stocked(t);
  const whole = fs.readFileSync(file);
  for (const damaged of [Buffer.from(whole).fill('x', 0, 100), whole.subarray(0, 10_000)]) {
    fs.writeFileSync(file, damaged);
    const cause = /memories\.db is damaged.*restore it from a backup/;
    const server = await world.serve();
    assert.match(await server.refused('recall', { query: 'invoices' }), cause);
    assert.match(await server.refused('remember', { content: 'x' }), cause);
    assert.match(world.fails(1, ['status']), cause);
    assert.match(world.ok(['projects']), cause);
    await server.save('Fine', { project: world.repo(`other-${damaged.length}`) });
    assert.deepEqual(fs.readFileSync(file), damaged);

    server.whileStopped(() => fs.writeFileSync(file, whole));
    await assertReads(server, id);
    await server.close();
  }
});

test('a store from a newer version is refused, also by a server that has it open', async (t) => {
  const { world, id, file } = stocked(t);
  const server = await world.serve();
  await assertReads(server, id);
  query(file, 'PRAGMA user_version = 999');
  assert.match(await server.refused('remember', { content: 'x' }), /newer Lumen.*Upgrade/);
  assert.match(world.fails(1, ['list']), /newer Lumen.*Upgrade/);
});

for (const after of ['a clean exit', 'a crash']) {
  const prepare = async (t) => {
    const { world, id, data } = stocked(t);
    const server = await world.serve();
    const last = await server.save('Invoices are sent at night');
    await (after === 'a crash' ? server.kill() : server.close());
    return { world, ids: [id, last], data };
  };

  test(`a store with no write permission is read after ${after}, and written once it has it`, async (t) => {
    const { world, ids, data } = await prepare(t);
    execFileSync('chmod', ['-R', 'a-w', data]);
    const server = await world.serve({ through: unprivileged });
    for (const id of ids) await assertReads(server, id);
    assert.match(await server.refused('remember', { content: 'x' }), /memories\.db.*(read-only|Permission denied)/);
    server.whileStopped(() => execFileSync('chmod', ['-R', 'u+w', data]));
    await server.save('x');
  });

  test(`a read-only disk is read after ${after}, and a write names the cause`, { skip }, async (t) => {
    const { world, ids, data } = await prepare(t);
    const through = (command) => withMounts('mount --bind -o ro "$DATA" "$DATA"', command);
    const server = await world.serve({ through, env: { DATA: data } });
    for (const id of ids) await assertReads(server, id);
    assert.match(await server.refused('forget', { id: ids[0] }), /memories\.db.*read-only/i);
    assert.match(await server.refused('remember', { content: 'x', project: world.repo('new') }), /read-only/i);
  });

  test(`a full disk is read after ${after}, and written once it has room`, { skip }, async (t) => {
    const { world, ids, data } = await prepare(t);
    const disk = world.folder('disk');
    const script = `mount -t tmpfs -o size=4m tmpfs "$LUMEN_DATA_DIR"; cp -R "$DATA/." "$LUMEN_DATA_DIR"
      cat /dev/zero >"$LUMEN_DATA_DIR/filler" 2>/dev/null || true`;
    const through = (command) => withMounts(script, command);
    const server = await world.serve({ through, env: { DATA: data, LUMEN_DATA_DIR: disk } });
    for (const id of ids) await assertReads(server, id);
    const full = /the disk is full|No space left/;
    assert.match(await server.refused('remember', { content: 'Lost' }), full);

    const filler = `/proc/${server.process.pid}/root${disk}/filler`;
    fs.rmSync(filler);
    ids.push(await server.save('Invoices are numbered by year'));
    assert.throws(() => fs.writeFileSync(filler, Buffer.alloc(5 << 20)), { code: 'ENOSPC' });
    assert.match(await server.refused('remember', { content: 'Lost '.repeat(40_000) }), full);
    assert.deepEqual(hitsOf(await server.call('list_memories')), ids.toReversed());
    assert.deepEqual(hitsOf(await server.call('recall', { query: 'lost' })), []);
  });
}

test('a lost catalog is rebuilt from the stores, also under a live server', async (t) => {
  const { world, id, data } = stocked(t);
  world.save('Another', [], { cwd: world.repo('blog', 'git@example.com:team/blog.git') });
  const before = world.json(['projects']);
  const server = await world.serve();
  await assertReads(server, id);
  fs.rmSync(path.join(data, 'catalog.db'));
  assert.deepEqual(world.json(['projects']), before);
  await assertReads(server, id);
  assert.deepEqual([await server.save('Later'), id], world.listed());
});

test('a server whose data folder is deleted saves to a new one, and not into the void', async (t) => {
  const { world, id, data } = stocked(t);
  const server = await world.serve();
  await assertReads(server, id);
  fs.renameSync(data, world.path('old'));
  fs.rmSync(world.path('old'), { recursive: true });
  assert.deepEqual(hitsOf(await server.call('recall', { query: 'invoices' })), []);
  assert.deepEqual([await server.save('After the deletion')], world.listed());
});

test('reading creates nothing, and what writing creates is private', async (t) => {
  const world = new World(t);
  const server = await world.serve({ through: (command) => ['sh', ['-c', 'umask 0; exec "$@"', 'sh', ...command]] });
  await server.call('recall', { query: 'anything' });
  for (const command of ['list', 'brief', 'status', 'projects']) world.ok([command]);
  assert.deepEqual(fs.readdirSync(world.home), ['shop']);

  await server.save('Invoices are queued in Redis');
  const data = dataFolder(world);
  await eventually(() => fs.existsSync(path.join(data, 'activity.db-wal')));
  for (const [name, status] of [['.', fs.statSync(data)], ...survey(data, fs.statSync)]) {
    assert.equal(status.mode & 0o777, status.isDirectory() ? 0o700 : 0o600, name);
  }
});

test("only an agent's recall and get_memory count as accesses, and a count is no revision", async (t) => {
  const { world, id, file } = stocked(t);
  const unused = world.save('Ship on Tuesdays');
  const [{ seq }] = query(file, 'SELECT seq FROM store');
  const server = await world.serve();
  await assertReads(server, id);
  world.ok(['recall', 'invoices']);
  await eventually(() => world.memory(id).access_count === 2);
  await server.close();
  const { access_count, last_accessed, revision } = world.memory(id);
  assert.deepEqual([access_count, typeof last_accessed, revision], [2, 'string', 1]);
  assert.deepEqual(query(file, 'SELECT seq FROM store'), [{ seq }]);
  assert.deepEqual(world.listed(['--sort', 'used']), [id, unused]);
});

test('the activity log has who called what on which ids, and never text', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const server = await world.serve();
  const id = await server.save('zeppelin', { title: 'zeppelin', tags: ['zeppelin'] });
  await server.call('recall', { query: 'zeppelin' });
  await server.refused('update_memory', { id, old_text: 'zeppelins', new_text: 'zeppelin' });
  await server.close();
  const data = dataFolder(world);
  for (const name of fs.readdirSync(data).filter((name) => name.startsWith('activity'))) {
    assert.ok(!fs.readFileSync(path.join(data, name)).includes('zeppelin'));
  }
  const calls = query(
    path.join(data, 'activity.db'),
    "SELECT client, operation, outcome, ids FROM calls WHERE door = 'mcp'",
  );
  assert.deepEqual(calls.map(Object.values), [
    ['test-client', 'remember', 'ok', id],
    ['test-client', 'recall', 'ok', id],
    ['test-client', 'update_memory', 'error', ''],
  ]);
});
