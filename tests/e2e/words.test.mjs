// Finding memories by their words, and narrowing by their fields.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hitsOf, WORDS_ONLY, World } from './support/world.mjs';

for (const meaning of ['on', 'off']) {
  test(`punctuation, natural questions and unspaced CJK find their note, with meaning ${meaning}`, async (t) => {
    const server = await new World(t, { LUMEN_MEANING: meaning }).serve();
    const cases = {
      'rate-limit added 2026-11-05 in net/retry.cc for v2.4': ['rate-limit', '2026-11-05', 'net/retry.cc', 'v2.4'],
      'Invoices are queued in Redis': [
        'which service holds the invoice queue these days',
        'NOT "redis* AND (',
        'title:redis',
      ],
      配信キューは毎晩再起動する: ['再起動'],
      'parseHttpDate rejects the café clock': ['parse_http_date', 'http date', 'ＣＡＦＥ'],
    };
    const ids = await Promise.all(Object.keys(cases).map((content) => server.save(content)));
    for (const [n, queries] of Object.values(cases).entries()) {
      for (const query of queries) assert.equal(hitsOf(await server.call('recall', { query }))[0], ids[n], query);
    }
    for (const query of ['"', '*', '^', 'NEAR(', '{a b}:', '\0', "'; --"]) {
      assert.match(await server.call('recall', { query }), /project shop/);
    }
  });
}

test('a title or a tag weighs more than the body, and a long note shows the passage that matched', async (t) => {
  const server = await new World(t, WORDS_ONLY).serve();
  const inTitle = await server.save('Kept for a week', { title: 'Kafka' });
  const inTag = await server.save('Kept for a month', { title: 'Logs', tags: ['kafka'] });
  const inBody = await server.save('Kept by Kafka', { title: 'Logs' });
  const hits = hitsOf(await server.call('recall', { query: 'kafka' }));
  assert.deepEqual([new Set(hits.slice(0, 2)), hits[2]], [new Set([inTitle, inTag]), inBody]);

  const filler = 'Nothing of note happened that day. '.repeat(200);
  await server.save(`${filler}The zeppelin docks at noon. ${filler}`);
  assert.match(await server.call('recall', { query: 'zeppelin' }), /\n {2}> ….*zeppelin docks at noon.*…$/);
});

test('recall and list filter alike, before the limit', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const server = await world.serve();
  const fields = { category: 'task', tags: ['Db', 'ops'], importance: 4, updated_at: '2021-06-01' };
  world.load([{ content: `Deploy ${'and wait '.repeat(50)}`, ...fields }]);
  const [wanted] = world.listed();
  const global = world.save('Deploy by day', [], { cwd: world.home });
  world.load(Array.from({ length: 200 }, (_, n) => ({ content: `Deploy ${n}`, tags: ['ops'] })));
  for (const [filter, ids] of [
    [{ category: 'task' }, [wanted]],
    [{ tags: ['db', 'OPS'] }, [wanted]],
    [{ tags: ['db', 'web'] }, []],
    [{ min_importance: 4 }, [wanted]],
    [{ until: '30d' }, [wanted]],
    [{ since: '2021-06-02', until: '2022-01-01' }, []],
    [{ scope: 'global' }, [global]],
  ]) {
    assert.deepEqual(hitsOf(await server.call('recall', { query: 'deploy', limit: 3, ...filter })), ids);
    assert.deepEqual(hitsOf(await server.call('list_memories', { limit: 3, ...filter })), ids);
  }
  assert.match(await server.refused('list_memories', { since: '1d', until: '2d' }), /is after until/);
});

test('a day is a UTC day at every door and in every zone', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.load([{ content: 'Fireworks', created_at: '2020-12-31T23:30:00-05:00' }]);
  const [id] = world.listed();
  assert.equal(world.memory(id).created_at, '2021-01-01T04:30:00.000Z');
  for (const TZ of ['UTC', 'Asia/Tokyo', 'America/New_York']) {
    const server = await world.serve({ env: { TZ } });
    for (const [day, ids] of [
      ['2020-12-31', []],
      ['2021-01-01', [id]],
    ]) {
      assert.deepEqual(world.listed(['--since', day, '--until', day], { env: { TZ } }), ids);
      assert.deepEqual(hitsOf(await server.call('recall', { query: 'fireworks', since: day, until: day })), ids);
    }
  }
});

test('a query that best matches an expired memory says so, and shows none of it', async (t) => {
  const server = await new World(t, WORDS_ONLY).serve();
  const id = await server.save('The staging freeze lasts until spring', { expires_at: '2020-03-01' });
  const reply = await server.call('recall', { query: 'staging freeze' });
  assert.match(reply, new RegExp(`${id}, expired on 2020-03-01`));
  assert.doesNotMatch(reply, /spring/);
});

test('a last word that is unfinished finds the word that most memories complete it with', (t) => {
  const world = new World(t, { LUMEN_MEANING: 'off' });
  const ids = ['Migrations run before a release', 'Never edit a merged migration'].map((text) => world.save(text));
  world.save('A migraine is no reason to skip review');
  const reply = world.ok(['recall', 'Migr']);
  assert.deepEqual(hitsOf(reply).sort(), ids.sort());
  assert.match(reply, /Read 'migr' as 'migration'/);
  assert.deepEqual(hitsOf(world.ok(['recall', 'migr?'])), []);
});
