// `lumen import` of JSON Lines.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { query } from './support/stores.mjs';
import { hitsOf, WORDS_ONLY, World } from './support/world.mjs';

const RECORDS = [
  { content: 'Café opens at nine' },
  { content: 'Use Redis', title: 'Queue', category: 'decision', tags: ['db'], importance: 5, confidence: 0.5 },
  { content: 'Since long ago', created_at: '2019-01-01T00:00:00.000Z', updated_at: '2020-01-01T00:00:00.000Z' },
  { content: 'Until much later', expires_at: '2999-01-01T00:00:00.000Z', source: 'wiki' },
  { content: 'Tabs everywhere', scope: 'global' },
];
const LINES = RECORDS.map((record) => JSON.stringify(record));

test('every field is imported, and importing again adds nothing however the file was saved', (t) => {
  const world = new World(t);
  const counts = (bytes) => {
    const { added, already_stored, skipped } = world.json(['import', world.write('notes.jsonl', bytes)]);
    return [added, already_stored, skipped];
  };
  assert.deepEqual(counts(LINES.join('\n')), [5, 0, 0]);
  const { memories } = world.json(['list']);
  for (const record of RECORDS) {
    const memory = memories.find(({ content }) => content === record.content);
    assert.deepEqual(memory, { ...memory, ...record });
  }
  assert.equal(world.json(['status']).project_counts.pending_vectors, 0);
  assert.equal(query(world.storeFile(), "SELECT DISTINCT change_set FROM revisions WHERE door = 'import'").length, 1);

  world.ok(['forget', memories[0].id], { cwd: memories[0].scope === 'global' ? world.home : world.project });
  const windows = `\uFEFF${LINES.join(' \r\n\r\n')}\r\n`;
  const wide = Buffer.from(windows, 'utf16le');
  for (const bytes of [windows, LINES.join('\r'), wide, Buffer.from(wide).swap16(), JSON.stringify(RECORDS, null, 2)]) {
    assert.deepEqual(counts(bytes), [0, 5, 0]);
  }
});

test('a date with the name of its month is kept, and so is a text that JavaScript cut inside an emoji', (t) => {
  const world = new World(t, WORDS_ONLY);
  const input = JSON.stringify({ content: 'Shipped 📦'.slice(0, -1), created_at: 'March 5, 2026 9:30 pm' });
  world.ok(['import', '-'], { input });
  const [{ content, created_at }] = world.json(['list']).memories;
  assert.deepEqual([content, created_at], ['Shipped \uFFFD', '2026-03-05T21:30:00.000Z']);
});

test('a bad line is skipped with its number and cause, the rest is imported, and the status is 1', (t) => {
  const world = new World(t, WORDS_ONLY);
  const bad = [
    ['{"content": "cut', /invalid JSON: parse error at column 17/],
    ['"text"', /not a JSON object/],
    ['{"title": "x"}', /content is required/],
    ['{"content": "café"}', /UTF-8/],
    ['{"content": "x", "importance": 9}', /importance must be/],
    ['{"content": "x", "status": "Archived"}', /would come back as current/],
    ['{"content": "x", "state": "trashed"}', /would come back as current/],
    [`{"content": "${'x'.repeat(5 << 20)}"}`, /4 MiB/],
  ];
  const lines = ['{"content": "First", "colour": "red"}', ...bad.map(([line]) => line), '{"content": "Last"}'];
  const { status, stdout, stderr } = world.run(['import', '-'], { input: Buffer.from(lines.join('\n'), 'latin1') });
  assert.equal(status, 1);
  assert.match(stdout, /^Added 2 memories to project shop; 0 updated, 0 already stored, 8 skipped\./);
  for (const [n, [, cause]] of bad.entries()) assert.match(stderr, new RegExp(`line ${n + 2}: .*${cause.source}`));
  assert.match(stderr, /ignored these fields: 'colour'/);
});

test('a file of another kind gets one message that names the cause', (t) => {
  const world = new World(t, WORDS_ONLY);
  for (const [file, cause] of [
    [world.write('one.json', JSON.stringify(RECORDS[0], null, 2)), /one JSON document.*jq -c '\.'/],
    [world.write('wide.jsonl', Buffer.from(LINES[0], 'utf16le')), /UTF-16 without a byte order mark/],
    [world.project, /is a folder/],
    ['missing.jsonl', /missing\.jsonl: No such file/],
  ]) {
    assert.match(world.fails(1, ['import', file]), cause);
  }
  assert.deepEqual(world.json(['projects']).projects, []);
});

test('a running server finds what was imported in several batches', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const server = await world.serve();
  await server.save('Before');
  assert.match(world.load(Array.from({ length: 4500 }, (_, n) => ({ content: `Ticket t${n}x` }))), /^Added 4500/);
  for (const n of [0, 2000, 4499])
    assert.match(await server.call('recall', { query: `t${n}x` }), new RegExp(`\\] Ticket t${n}x`));
  assert.equal(hitsOf(await server.call('recall', { query: 'before' })).length, 1);
});
