// Every later version must read these data folders whole. They are never made again: see ../faults/make-store.mjs.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { connect, HttpServer, OWNER, REMOTE } from './support/http.mjs';
import { everything } from './support/moving.mjs';
import { dataFolder, query } from './support/stores.mjs';
import { WORDS_ONLY, World } from './support/world.mjs';

const KINDS = ['activity.db', 'catalog.db', 'conversations.db', 'erased.db', 'memories.db', 'outbox.db'];

for (const version of [1]) {
  const folder = fileURLToPath(new URL(`../faults/format-${version}`, import.meta.url));
  const expected = JSON.parse(fs.readFileSync(path.join(folder, 'expected.json'), 'utf8'));

  const unpacked = (t) => {
    const world = new World(t);
    world.git('shop', 'remote', 'add', 'origin', REMOTE);
    const data = dataFolder(world);
    fs.cpSync(path.join(folder, 'data'), data, { recursive: true });
    execFileSync('chmod', ['-R', 'go-rwx', data]);
    return { world, data };
  };

  describe(`a data folder of format ${version}`, () => {
    test('has a row in every table of every kind of database', (t) => {
      const { data } = unpacked(t);
      const files = fs.globSync(path.join(data, '**/*.db'));
      assert.deepEqual([...new Set(files.map((file) => path.basename(file)))].sort(), KINDS);
      for (const file of files.filter((name) => !name.endsWith('global/memories.db'))) {
        assert.deepEqual(query(file, 'PRAGMA user_version'), [{ user_version: version }]);
        // A virtual table has no root page; its rows are in tables that have one.
        const tables = query(file, "SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0");
        const empty = tables.filter(({ name }) => query(file, `SELECT 1 FROM ${name} LIMIT 1`).length === 0);
        assert.deepEqual(empty, [], file);
      }
    });

    test('gives back its memories, persona and skills with their history, and is searched', (t) => {
      const { world } = unpacked(t);
      assert.match(world.ok(['doctor']), /ok +project shop/);
      const records = everything(world);
      assert.equal(records.length, expected.records.length);
      assert.partialDeepStrictEqual(records, expected.records);
      const found = (...words) => world.json(['recall', ...words]).hits[0].title;
      assert.equal(found('maximum file size'), 'Uploads are limited to 50 MB');
      assert.equal(found('在庫'), 'Inventory');
      assert.equal(found('uploads', '--tag', 'İade'), 'Uploads are limited to 50 MB');
      assert.equal(found('tabs'), 'Prefer tabs to spaces');
      assert.match(world.ok(['conversations', 'search', 'ninety', '--all-projects']), /for ninety days/);
      assert.match(world.ok(['activity', '--limit', '99']), /recall +test-client/);
    });

    test('keeps its proposal, dismissal, import, erasure and grant', (t) => {
      const { world } = unpacked(t);
      world.ok(['review', 'approve', world.ok(['review', 'list']).match(/q_\w+/)[0]]);
      assert.match(world.ok(['list']), /Refunds take five days/);
      assert.doesNotMatch(world.ok(['audit']), /conflict \[/);
      assert.match(world.ok(['undo', '--import', '--force']), /Prices are in cents/);
      const input = '{"content": "The walrus knows the door code"}';
      assert.partialDeepStrictEqual(world.json(['import', '-'], { input }), { added: 0, erased: 1 });
      world.write('shop/.lumen.json', '{"name": "shop", "allowGlobal": true}');
      world.save('Prefer short lines', ['--global']);
      assert.match(world.ok(['doctor']), /ok +project shop/);
    });

    test('accepts its token, and sends what waits in its outbox', async (t) => {
      const { world } = unpacked(t);
      const own = await HttpServer.start(world);
      assert.equal((await own.run('recall', { query: 'inventory' }, { token: expected.token })).project, 'shop');
      await own.kill();
      connect(world, await HttpServer.start(new World(t, WORDS_ONLY)), OWNER, '--upload');
      assert.match(world.ok(['list']), /Saved on the train/);
    });
  });
}
