// Recall by meaning, findings, and the upkeep of vectors.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import test from 'node:test';
import { BINARY, eventually, hitsOf, idOf, sleep, World } from './support/world.mjs';

const COUPON = 'Parallel requests redeemed one coupon four times, so redemptions have a unique index.';
const PARAPHRASE = 'discount voucher used repeatedly';
const OTHERS = [
  'Logs are JSON lines and never hold an email address.',
  'The staging database is reset every night.',
  'Fonts are served from our own domain.',
  'Kubernetes manifests live in the deploy folder.',
];

const pending = (world) => world.json(['status']).project_counts.pending_vectors;
const first = (world, query, options) => world.json(['recall', query, '--explain'], options).hits[0];

function stocked(t) {
  const world = new World(t);
  world.load(
    OTHERS.map((content) => ({ content })),
    [],
  );
  return world;
}

test('other words find a memory at every door, unless meaning is turned off', async (t) => {
  const world = stocked(t);
  const server = await world.serve();
  await server.call('recall', { query: PARAPHRASE });
  const id = idOf(world.ok(['remember', COUPON]));
  assert.equal(first(world, PARAPHRASE).id, id);
  assert.equal(hitsOf(await server.call('recall', { query: PARAPHRASE }))[0], id, "another process's write shows");
  assert.equal(first(world, PARAPHRASE, { env: { LUMEN_MEANING: 'off' } }), undefined);
  world.write('.config/lumen/config.json', '{"meaning": false}');
  assert.deepEqual(hitsOf(await server.call('recall', { query: PARAPHRASE })), []);
});

test('an edit leaves no stale vector, also when it is made with meaning off', (t) => {
  const world = stocked(t);
  const id = idOf(world.ok(['remember', COUPON]));
  world.ok(['edit', id, '--content', 'Parcels ship from Leipzig.'], { env: { LUMEN_MEANING: 'off' } });
  assert.equal(first(world, PARAPHRASE), undefined);
  assert.equal(first(world, 'Leipzig').id, id, 'words find a memory whose vector is pending');
  world.ok(['edit', id, '--content', COUPON]);
  assert.equal(first(world, PARAPHRASE).id, id);
  assert.equal(pending(world), 0);
});

test('recall says that nothing fits, marks weak matches, and never hides a memory with every word', (t) => {
  const world = stocked(t);
  assert.match(world.ok(['recall', 'how long should an egg boil']), /^Nothing in .* fits/);
  assert.match(world.ok(['recall', 'mysql backups']), /nothing fits well[\s\S]*staging database.*weak match/);
  assert.doesNotMatch(world.ok(['recall', 'when is staging reset']).split('\n')[1], /weak/);
  const id = idOf(world.ok(['remember', `${OTHERS.join(' ')} Ask Zebulon.`]));
  assert.deepEqual([first(world, 'zebulon').id, first(world, 'zebulon').weak], [id, false]);
});

test('--explain shows parts that add up to the score', (t) => {
  const world = stocked(t);
  const { score, explain } = first(world, 'staging database');
  assert.ok(explain.words > 0 && explain.meaning > 0);
  assert.ok(Math.abs(explain.words + explain.meaning + explain.prior - score) < 1e-4);
  assert.match(world.ok(['recall', 'staging database', '--explain']), /score [\d.]+ = words .* \+ meaning .* \+ prior/);
});

test('a misspelt word finds its memory, and a real word is not taken for a slip', (t) => {
  const world = stocked(t);
  for (const env of [{}, { LUMEN_MEANING: 'off' }]) {
    for (const typo of ['kuberentes', 'kubernites', 'cubernetes']) {
      assert.match(world.ok(['recall', typo], { env }), /^\[m_.*Kubernetes manifests[\s\S]*as 'kubernetes'/m);
    }
    assert.deepEqual(world.json(['recall', 'light'], { env }).corrections, {});
  }
});

test('text in other scripts ranks as it does by words alone', (t) => {
  const world = new World(t);
  const notes = [
    '配信キューは毎晩再起動する',
    '请求超时后会重试三次',
    '数据库每天备份一次',
    'Очередь перезапускается ночью',
  ];
  world.load(
    [...notes, ...OTHERS].map((content) => ({ content })),
    [],
  );
  for (const query of ['数据库多久备份', 'キューの再起動', 'когда перезапускается очередь']) {
    const hits = hitsOf(world.ok(['recall', query]));
    assert.ok(hits.length > 0);
    assert.deepEqual(hits, hitsOf(world.ok(['recall', query], { env: { LUMEN_MEANING: 'off' } })));
  }
});

test('a long memory is found by a late passage, which the hit shows', async (t) => {
  const world = stocked(t);
  const server = await world.serve();
  const filler = Array.from({ length: 40 }, (_, i) => `Step ${i} of the build compiles module ${i} and links it.`).join(
    ' ',
  );
  const late = `${COUPON} A promo code is checked at payment. Each code has one use for each customer.`;
  const id = await server.save(`${filler}\n\n${late}\n\n${filler} Error E7731 means a full disk.`, {
    title: 'Handbook',
  });
  assert.match(await server.call('recall', { query: 'E7731' }), new RegExp(`^[^\\n]*\\n\\[${id}\\].*\\n  > ….*E7731`));
  await eventually(() => pending(world) === 0);
  assert.deepEqual([first(world, PARAPHRASE).id, first(world, 'E7731').id], [id, id]);
  assert.match(first(world, PARAPHRASE).passage, /^….*redeemed one coupon/);
});

test('a running server fills the vectors that an import left, then uses no CPU', async (t) => {
  const world = new World(t);
  const server = await world.serve();
  world.load([COUPON, ...OTHERS].map((content) => ({ content })));
  await eventually(() => pending(world) === 0);
  assert.match(first(world, PARAPHRASE).title, /coupon/);
  if (process.platform === 'linux') {
    const ticks = () =>
      fs
        .readFileSync(`/proc/${server.process.pid}/stat`, 'utf8')
        .split(' ')
        .slice(13, 15)
        .reduce((sum, field) => sum + Number(field), 0);
    await eventually(async () => {
      const before = ticks();
      await sleep(300);
      return ticks() === before;
    });
  }
});

test('an import commits its text before any vector, and an interrupted one is completed', async (t) => {
  const world = new World(t);
  const lines = Array.from({ length: 400 }, (_, i) => JSON.stringify({ content: `Note ${i}. ${OTHERS.join(' ')}` }));
  const file = world.write('notes.jsonl', lines.join('\n'));
  const importing = spawn(BINARY, ['import', file], { cwd: world.project, env: world.env });
  await once(importing.stdout, 'data');
  importing.kill('SIGKILL');
  await once(importing, 'close');
  assert.equal(world.json(['list']).total, 400);
  assert.match(world.ok(['import', file]), /400 already stored/);
  assert.equal(pending(world), 0);
});

test('reindex rebuilds everything under a live server', async (t) => {
  const world = stocked(t);
  const id = idOf(world.ok(['remember', COUPON], { env: { LUMEN_MEANING: 'off' } }));
  const server = await world.serve({ env: { LUMEN_MEANING: 'off' } });
  const before = await server.call('recall', { query: 'coupon staging' });
  assert.deepEqual(world.json(['reindex']), { project: 'shop', stores: 1, vectors: 5 });
  assert.equal(await server.call('recall', { query: 'coupon staging' }), before);
  assert.equal(first(world, PARAPHRASE).id, id);
});

test('--all-projects searches every project and names each', (t) => {
  const world = stocked(t);
  world.ok(['remember', COUPON], { cwd: world.repo('billing') });
  assert.equal(first(world, PARAPHRASE), undefined);
  assert.match(world.ok(['recall', PARAPHRASE, '--all-projects']), /^\[m_.*coupon.*project billing/m);
});

test('a contradiction is flagged with its evidence, and superseding settles it', async (t) => {
  const server = await stocked(t).serve();
  const old = await server.save('Upload limit is 10 MB');
  const reply = await server.call('remember', { content: 'Upload limit is 50 MB' });
  assert.match(reply, new RegExp(`^conflict \\[${old}\\] 10 MB, now 50 MB[\\s\\S]*supersede_memory`, 'm'));
  await server.call('supersede_memory', { old_id: old, new_id: idOf(reply) });
  const recalled = await server.call('recall', { query: 'upload limit 10 MB' });
  assert.equal(hitsOf(recalled)[0], idOf(reply));
  assert.doesNotMatch(recalled, /10 MB/);
  assert.doesNotMatch(await server.call('check_conflicts', { content: 'Upload limit is 20 MB' }), new RegExp(old));
});

test('findings tell a duplicate and another subject from a conflict, and unrelated saves get none', async (t) => {
  const server = await new World(t).serve();
  for (const note of ['Logs are JSON lines', 'Log level is info in production', 'Logs are kept for 30 days'])
    await server.save(note);
  const labels = async (content) => (await server.call('check_conflicts', { content })).match(/^\w+(?= \[m_)/gm) ?? [];
  assert.deepEqual(await labels('The logo is teal'), []);
  assert.equal((await labels('Logs are kept for thirty days'))[0], 'duplicate');
  assert.equal((await labels('Logs are kept for two weeks'))[0], 'conflict');
  assert.equal((await labels('Log level is debug in staging'))[0], 'related');
});

test('with meaning off, an idle server computes no vector', async (t) => {
  const world = new World(t, { LUMEN_MEANING: 'off' });
  assert.match(world.load([{ content: COUPON }, { title: '', content: ' ' }]), /Added 1 memory.*0 skipped/);
  const server = await world.serve();
  await sleep(400);
  await server.close();
  assert.equal(pending(world), 1);
});

test('one long memory does not crowd out the others', (t) => {
  const world = new World(t);
  const id = idOf(world.ok(['remember', 'Attachments may not exceed ten megabytes']));
  const entry = (i) => `Upload ${i} reached the maximum upload size. ${'The upload size was checked. '.repeat(5)}`;
  world.load([{ content: Array.from({ length: 260 }, (_, i) => entry(i)).join('\n\n') }], []);
  assert.ok(hitsOf(world.ok(['recall', 'maximum upload size'])).includes(id));
});

test('a small store answers a loose question', (t) => {
  const world = new World(t);
  const id = idOf(world.ok(['remember', 'We use pnpm, never npm: npm breaks the workspace links']));
  assert.deepEqual(hitsOf(world.ok(['recall', 'which package manager'])), [id]);
});

test('a search of all projects tells namesakes apart, and a damaged store stops neither it nor reindex', (t) => {
  const world = stocked(t);
  world.ok(['remember', COUPON], { cwd: world.repo('other/shop') });
  world.ok(['remember', 'Broken soon'], { cwd: world.repo('broken') });
  fs.writeFileSync(world.storeFile('broken'), Buffer.alloc(100, 'x'), { flag: 'r+' });
  const reply = world.ok(['recall', PARAPHRASE, '--all-projects']);
  assert.match(reply, /coupon.*another project of this name[\s\S]*Not searched: project broken.*damaged/);
  const reindexed = world.run(['reindex']);
  assert.equal(reindexed.status, 1);
  assert.match(reindexed.stderr, /rebuilt 2 stores, but not all.*damaged/);
});

test('the advice never retires a long memory for one passage, or one of another scope', (t) => {
  const world = new World(t);
  const long = idOf(world.ok(['remember', `Upload limit is 10 MB.\n\n${OTHERS.join('\n\n').repeat(3)}`]));
  assert.match(world.ok(['remember', 'Upload limit is 50 MB']), new RegExp(`lumen edit ${long}`));
  world.ok(['remember', 'Line width is 100'], { cwd: '.' });
  assert.match(world.ok(['remember', 'Line width is 120']), /^conflict[\s\S]*in another scope/m);
});

test('in a large store, where the model reads beside the word search, recall and findings still work', (t) => {
  const world = new World(t);
  world.load(Array.from({ length: 20001 }, (_, i) => ({ content: `Entry ${i}` })));
  const id = idOf(world.ok(['remember', COUPON]));
  assert.equal(first(world, PARAPHRASE).id, id);
  assert.equal(first(world, '再起動'), undefined);
  const old = world.save('An entry is limited to 10 MB');
  assert.ok(world.ok(['remember', 'An entry is limited to 50 MB']).includes(`conflict [${old}]`));
});
