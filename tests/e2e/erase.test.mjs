// `lumen erase`, judged by the bytes of the data folder.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import test from 'node:test';
import { filesHolding } from './support/bytes.mjs';
import { dataFolder, query } from './support/stores.mjs';
import { talk } from './support/transcripts.mjs';
import { eventually, hitsOf, WORDS_ONLY, World } from './support/world.mjs';

// Every word of the doomed text starts so. The word index keeps stems and starts of words, which this finds too.
const MARK = 'zqxv';
const FIRST = `The ${MARK}alpha vault opens with "${MARK}marmots"`;
const SECOND = `Now ${MARK}bravo guards the vault`;

const filler = (count) =>
  Array.from({ length: count }, (_, n) => ({
    content: `Note ${n} on zebra${n} and the vault. ${'pad '.repeat(n % 90)}`,
  }));

/** Puts the text into every holder that Lumen has. A new holder adds its step here. */
async function spread(world) {
  world.ok(['init', '--allow-global']);
  const server = await world.serve();
  const id = await server.save(FIRST, { tags: [`${MARK}tag`], source: `${MARK}source` });
  world.load(filler(300));
  talk(world, [`Please save this: ${FIRST}`, 'Saved']);
  world.ok(['conversations', 'enable']);
  await server.call('update_memory', { id, content: SECOND, scope: 'global' });
  await server.call('update_memory', { id, scope: 'project' });
  world.ok(['config', 'set', 'permissions.write', 'ask']);
  await server.call('update_memory', { id, append: `${MARK}charlie`, scope: 'global' });
  await server.call('remember', { content: `As noted: ${FIRST}` });
  assert.equal(world.json(['review', 'list']).proposals.length, 2);
  world.ok(['config', 'unset', 'permissions.write']);
  assert.equal(hitsOf(await server.call('recall', { query: `${MARK}bravo` }))[0], id);
  // The server logs its calls a moment later, and this is the last that names the memory.
  await eventually(() => world.json(['activity']).calls.some(({ operation }) => operation === 'recall'));
  assert.ok(filesHolding(dataFolder(world), id).some((file) => file.startsWith('activity')));
  return { id, server };
}

for (const [way, choose] of [
  ['its id', (id) => [id]],
  ['text that only an old revision had', () => ['--matching', `${MARK}ALPHA`]],
  ['its project', () => ['--project', 'shop']],
]) {
  test(`a memory erased by ${way} is in no file, while a server runs`, async (t) => {
    const world = new World(t, way === 'its id' ? {} : WORDS_ONLY);
    const { id, server } = await spread(world);
    const data = dataFolder(world);
    const kept = world.save('Other projects keep their notes', [], { cwd: world.repo('blog') });

    const preview = world.run(['erase', ...choose(id)]);
    assert.equal(preview.status, 1);
    assert.match(preview.stdout, new RegExp(`^Would erase for good.*\\n.*\\[${id}\\]`));
    assert.match(preview.stderr, /nothing was erased; --force/);
    assert.equal(world.memory(id).content, SECOND);

    const reply = world.ok(['erase', ...choose(id), '--force']);
    assert.match(reply, /Out of Lumen's reach: exports.*transcripts/);
    assert.doesNotMatch(reply, new RegExp(MARK));
    assert.deepEqual(filesHolding(data, MARK, id), []);

    assert.ok(!hitsOf(await server.call('recall', { query: `${MARK}bravo vault` })).includes(id));
    assert.match(await server.refused('get_memory', { id }), /there is no memory/);
    const later = await server.save('Saving goes on after the erase');
    assert.equal(hitsOf(await server.call('recall', { query: 'saving goes on' }))[0], later);
    assert.equal(world.json(['list']).total, way === 'its project' ? 1 : 301);
    assert.deepEqual(world.listed([], { cwd: 'blog' }), [kept]);
    await server.close();
    assert.deepEqual(filesHolding(data, MARK), []);
    const failed = JSON.parse(world.run(['doctor', '--json']).stdout).checks.filter((one) => one.verdict === 'failed');
    assert.deepEqual(failed, []);
  });
}

test('nothing is left where the words were keys of index pages, or their rows were moved between pages', (t) => {
  const world = new World(t, WORDS_ONLY);
  const words = (n) => Array.from({ length: 40 }, (_, i) => `${MARK}${(n * 40 + i).toString(26)}word`).join(' ');
  world.load(filler(400).flatMap((record, n) => [record, { content: words(n), tags: [`${MARK}${n}`] }]));
  assert.equal(world.json(['erase', '--matching', '-', '--force'], { input: `${MARK}\n` }).count, 400);
  assert.deepEqual(filesHolding(dataFolder(world), MARK), []);
  assert.equal(world.json(['list']).total, 400);
  assert.match(world.ok(['recall', 'valut']), /Read 'valut' as 'vault'/);
});

test('its vectors go with a memory', (t) => {
  const world = new World(t);
  const [id, other] = [world.save(FIRST), world.save('Invoices are queued in Redis')];
  const file = world.storeFile();
  const hex = (table, column) => query(file, `SELECT hex(${column}) AS bytes FROM ${table} ORDER BY key`)[0].bytes;
  const vectors = [hex('vectors', 'vector'), hex('word_vectors', 'signs')].map((text) => Buffer.from(text, 'hex'));
  world.ok(['erase', id, '--force']);
  for (const vector of vectors) assert.ok(!fs.readFileSync(file).includes(vector));
  assert.match(query(file, 'SELECT hex(entries) AS bytes FROM vector_signs')[0].bytes, /^0{96}0*[^0]/);
  assert.deepEqual(hitsOf(world.ok(['recall', 'where do bills wait'])), [other]);
});

test('an import does not bring an erased memory back, in any project, but a person can save it again', (t) => {
  const world = new World(t, WORDS_ONLY);
  world.load([{ content: FIRST }]);
  const [id] = world.listed();
  world.ok(['edit', id, '--content', SECOND]);
  world.ok(['erase', id, '--force']);
  const input = [{ content: FIRST, title: 'Renamed' }, { content: `${SECOND}\r\n` }, { content: 'Harmless' }]
    .map((record) => JSON.stringify(record))
    .join('\n');
  for (const cwd of ['shop', world.repo('blog')]) {
    const { added, erased } = world.json(['import', '-'], { input, cwd });
    assert.deepEqual({ added, erased }, { added: 1, erased: 2 });
  }
  assert.deepEqual(filesHolding(dataFolder(world), MARK), []);
  assert.equal(world.memory(world.save(FIRST)).content, FIRST);
});

test('a reader that keeps the old pages makes the erase fail, and a second run finishes it', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = world.save(FIRST);
  const data = dataFolder(world);
  const reader = new DatabaseSync(world.storeFile());
  reader.exec('BEGIN');
  reader.prepare('SELECT count(*) FROM memories').get();
  assert.match(world.fails(1, ['erase', id, '--force']), /may still be on disk: another program is .* reading/);
  reader.exec('COMMIT');
  world.ok(['erase', id, '--force']);
  assert.deepEqual(filesHolding(data, MARK), []);
  reader.close();
});

test('a store that cannot be read fails the erase, which still cleans the others', (t) => {
  const world = new World(t, WORDS_ONLY);
  world.save(FIRST);
  world.save('Fine', [], { cwd: world.repo('blog') });
  const damaged = world.storeFile('blog');
  fs.writeFileSync(damaged, Buffer.alloc(100, 1), { flag: 'r+' });
  assert.ok(world.fails(1, ['erase', '--matching', MARK, '--force']).includes(`${damaged} is damaged`));
  assert.deepEqual(filesHolding(dataFolder(world), MARK), []);
});

test('erase takes no more than it was told to', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const twin = world.save(FIRST);
  world.ok(['forget', twin]);
  const id = world.save(FIRST);
  const elsewhere = world.save(SECOND, [], { cwd: world.repo('blog') });
  const global = world.save(`A global ${MARK} note`, [], { cwd: world.home });

  assert.match(world.fails(1, ['erase', '--force']), /say what to erase/);
  assert.match(world.fails(1, ['erase', '--project', 'shop', '--matching', '', '--force']), /is empty/);
  assert.match(world.fails(1, ['erase', '', '--project', 'shop', '--force']), /is empty/);
  assert.match(world.fails(1, ['erase', id, 'm_000000000000', '--force']), /there is no memory m_0{12}/);
  assert.match(world.fails(1, ['erase', global, '--force']), /may not change global memories/);
  assert.equal(world.json(['erase', '--matching', MARK, '--dry-run', '--force'], { cwd: world.home }).count, 4);
  assert.match(world.ok(['erase', '--matching', '%']), /holds no such text/);

  assert.match(world.ok(['erase', id, '--force']), new RegExp(`The same text stays in ${twin}`));
  assert.equal(world.json(['erase', '--matching', MARK, '--project', 'shop', '--force']).count, 1);
  assert.deepEqual(world.listed([], { cwd: 'blog' }).sort(), [elsewhere, global].sort());

  const { tools } = (await (await world.serve()).request('tools/list')).result;
  assert.deepEqual(
    tools.filter(({ name }) => /erase|undo|restore/.test(name)),
    [],
  );
});
