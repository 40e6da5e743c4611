// What a machine held before `lumen connect`, and import and export through a connection.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addToken, connect, OWNER, sharing } from './support/http.mjs';
import { counts, everything, sample } from './support/moving.mjs';

test('connect counts what the server lacks, and uploads it with ids and history, once from any machine', async (t) => {
  const { host, server, machine } = await sharing(t);
  const [desk, laptop] = [machine('desk', { connects: false }), machine('laptop', { connects: false, folder: 'a/b' })];
  const old = desk.save('Uploads are limited to 10 MB');
  const id = desk.save('Uploads are limited to 50 MB', ['--supersedes', old]);
  desk.ok(['edit', id, '--append', 'Since March']);
  desk.save('Tabs everywhere', [], { cwd: desk.home });
  laptop.ok(['import', '-'], { input: desk.ok(['export', '-o', '-']) });
  for (const world of [desk, laptop]) world.save('Both wrote this');
  const own = laptop.save('Only the laptop has this');
  const before = everything(desk);

  const offer = connect(desk, server, OWNER);
  assert.match(offer, /4 memories that the server lacks \(3 in project shop, 1 in global memory\).*--upload/);
  assert.deepEqual(host.json(['projects']).projects, []);
  assert.match(connect(desk, server, OWNER, '--upload'), /Added 4 memories/);
  assert.deepEqual(everything(host), before);
  assert.deepEqual(everything(desk), before);
  assert.doesNotMatch(connect(desk, server, OWNER), /lacks/);

  desk.ok(['edit', id, '--append', 'Edited on the server']);
  const token = addToken(host, 'laptop');
  const { lacking, upload } = JSON.parse(connect(laptop, server, token, '--upload', '--json'));
  assert.deepEqual([lacking, upload.added, upload.updated, upload.already_stored], [1, 1, 0, 3]);
  assert.equal(desk.listed(['--scope', 'project']).length, 3);
  assert.match(laptop.memory(id).content, /Edited on the server/);
  assert.equal(desk.memory(own).content, 'Only the laptop has this');
  assert.match(desk.ok(['history']), /token\/laptop \(import\)/);
  assert.equal(JSON.parse(connect(laptop, server, token, '--json')).lacking, 0);
});

test("an upload and an import keep to the token's rights and the server's rules", async (t) => {
  const { host, server, machine } = await sharing(t);
  const desk = machine('desk');
  const kept = desk.save('On the server');
  const laptop = machine('laptop', { connects: false });
  laptop.save('Of the shop');
  laptop.save('Private', [], { cwd: laptop.repo('diary') });
  laptop.save('Global', [], { cwd: laptop.home });
  assert.match(connect(laptop, server, addToken(host, 'viewer', '--read-only'), '--upload'), /token is read-only/);
  connect(laptop, server, addToken(host, 'limited', '--project', host.json(['projects']).projects[0].id), '--upload');
  const contents = (world) => everything(world).map(({ content }) => content);
  assert.deepEqual(contents(host), ['On the server', 'Of the shop']);
  assert.deepEqual(contents(laptop), contents(host));
  assert.match(laptop.run(['import', sample('lumencore/data')]).stderr, /this token/);
  assert.equal(host.json(['projects']).projects.length, 1);

  const other = machine('other', { flags: ['--global'] });
  assert.match(
    other.run(['import', sample('hermes')]).stderr,
    /skipped SOUL\.md: .*update_persona, which needs review/,
  );
  assert.deepEqual(counts(other, [sample('engram/engram.db'), '--only', 'café']), [1, 0, 0]);
  host.ok(['config', 'set', 'permissions.forget', 'block']);
  const input = desk.ok(['export', '-o', '-']).replace('"state":"active"', '"state":"trashed"');
  assert.match(desk.run(['import', '-'], { input }).stderr, /skipped .*forget, which is blocked/);
  assert.equal(desk.memory(kept).state, 'active');
});
