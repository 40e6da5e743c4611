// Writes a data folder with a row in every table, and what it should read as, for tests/e2e/formats.test.mjs. Run it
// once for each new format, and never over a released one. The mount keeps this machine's paths out of the files:
//
//   unshare -rm sh -c 'mount -t tmpfs tmpfs /mnt && TMPDIR=/mnt node tests/faults/make-store.mjs tests/faults/format-2'
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { addToken, connect, HttpServer, OWNER, REMOTE } from '../e2e/support/http.mjs';
import { everything } from '../e2e/support/moving.mjs';
import { dataFolder, query } from '../e2e/support/stores.mjs';
import { talk } from '../e2e/support/transcripts.mjs';
import { World } from '../e2e/support/world.mjs';

const CODE = 'export function retry(upload) {\n  return attempt(upload, 3);\n}\n';

function saveMemories(world) {
  world.write('shop/upload.js', CODE);
  world.git('shop', 'add', '.');
  world.git('shop', 'commit', '-m', 'Retry uploads');
  const cited = world.save('Uploads are tried three times', ['--file', 'upload.js:1-3', '--category', 'pattern']);
  world.git('shop', 'mv', 'upload.js', 'retry.js');
  world.git('shop', 'commit', '-m', 'Rename the file');
  world.ok(['show', cited]);

  const old = world.save('Uploads are limited to 10 MB');
  const fields = ['--category', 'decision', '--tags', 'api,İade', '--importance', '5', '--confidence', '0.5'];
  const limit = world.save('Uploads are limited to 40 MB', [...fields, '--source', 'README', '--supersedes', old]);
  world.ok(['edit', limit, '--content', 'Uploads are limited to 50 MB']);
  world.save('在庫は毎晩同期される 📦', ['--title', 'Inventory', '--category', 'concept'], {
    cwd: world.folder('shop/stock'),
  });
  world.save('The sale banner is up', ['--expires-at', '2020-01-01']);
  world.save('Rotate the staging keys', ['--due', '2099-01-31 09:00', '--repeat', 'monthly']);
  world.ok(['done', world.save('Renew the domain', ['--category', 'task'])]);
  world.ok(['forget', world.save('Deploys are on Fridays')]);
  world.ok(['move', world.save('Prefer tabs to spaces'), 'global']);
  const pair = [30, 45].map((minutes) => world.save(`The session timeout is ${minutes} minutes`));
  world.ok(['audit', '--dismiss', ...pair]);
  world.ok(['erase', world.save('The walrus knows the door code'), '--force']);
}

function saveDocuments(world) {
  for (const input of ['Be brief.', 'Be brief and kind.']) world.ok(['persona', 'set', 'SOUL.md', '-'], { input });
  world.write('release/SKILL.md', '---\nname: release\ndescription: Cut a release\n---\nRun tag.sh.\n');
  fs.chmodSync(world.write('release/tag.sh', 'git tag "$1"\n'), 0o755);
  world.write('release/logo.bin', Buffer.from([0, 255, 1]));
  world.ok(['skill', 'add', world.path('release'), '--project', '.']);
}

async function useAsAgent(world) {
  talk(world, ['How long do we keep the backups?', 'We keep the backups for ninety days']);
  world.ok(['conversations', 'enable']);
  world.ok(['hook', 'session-start'], { input: '{"session_id": "first"}' });
  world.ok(['config', 'set', 'permissions.remember', 'ask']);
  const agent = await world.serve();
  await agent.call('recall', { query: 'upload limit' });
  await agent.call('remember', { content: 'Refunds take five days' });
  await agent.close();
  world.ok(['config', 'unset', 'permissions.remember']);
}

test('make a store', async (t) => {
  const [world, other] = [new World(t), new World(t)];
  const [data, target] = [dataFolder(world), process.argv[2]];
  world.git('shop', 'remote', 'add', 'origin', REMOTE);
  world.ok(['init', '--allow-global']);
  saveMemories(world);
  saveDocuments(world);
  await useAsAgent(world);
  other.save('Prices are in cents');
  world.ok(['import', '-', '--no-vectors'], { input: other.ok(['export', '-o', '-']) });
  const expected = { token: addToken(world, 'laptop', '--project', 'shop'), records: everything(world) };

  const server = await HttpServer.start(other);
  connect(world, server, OWNER, '--no-upload');
  await server.kill();
  world.save('Saved on the train');
  // What an erase leaves when it is cut short.
  query(path.join(data, 'erased.db'), "INSERT INTO unscrubbed VALUES ('global/memories.db')");

  for (const file of fs.globSync(path.join(data, '**/*.db'))) query(file, 'PRAGMA wal_checkpoint(TRUNCATE)');
  fs.mkdirSync(target);
  fs.cpSync(data, path.join(target, 'data'), { recursive: true, filter: (name) => !/(backups|\.lock)$/.test(name) });
  fs.writeFileSync(path.join(target, 'expected.json'), `${JSON.stringify(expected, null, 1)}\n`);
});
