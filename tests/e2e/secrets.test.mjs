// Secrets are replaced before anything is stored, at every door.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { filesHolding } from './support/bytes.mjs';
import { HttpServer } from './support/http.mjs';
import { idOf, WORDS_ONLY, World } from './support/world.mjs';

// Every secret here holds TRACE, which the word index would keep whole. None is a real one.
const TRACE = 'zqxjkvw';
const TOKEN = `ghp_${TRACE}${'7Kp2Xv9Qm'.repeat(4)}`;
const keyLine = (edge) => `-----${edge} OPENSSH PRIVATE KEY-----`;
const NOTE = `Staging is postgres://shop:${TRACE}42@db.example.com/shop
${keyLine('BEGIN')}\n${`${TRACE}/`.repeat(8)}\n${keyLine('END')}
<private>${TRACE} is on leave</private> Ask first.`;
const STORED = `Staging is postgres://shop:[REDACTED:password]@db.example.com/shop
[REDACTED:private-key]
[REDACTED:private-text] Ask first.`;
const FIELDS = { content: NOTE, title: `Deploy with ${TOKEN}`, source: `https://${TOKEN}@example.com`, tags: [TOKEN] };
const flags = ['--title', FIELDS.title, '--source', FIELDS.source, '--tags', TOKEN];

const mcp = async (world, tool, args) => (await world.serve({ client: `agent ${TOKEN}` })).call(tool, args);
const DOORS = {
  remember: (world) => mcp(world, 'remember', FIELDS),
  update_memory: (world) => mcp(world, 'update_memory', { id: world.save('Staging'), ...FIELDS }),
  'lumen remember': (world) => world.ok(['remember', NOTE, ...flags]),
  'lumen edit': (world) => world.ok(['edit', world.save('Staging'), '--content', NOTE, ...flags]),
  'lumen import': (world) => world.load([FIELDS]),
};

for (const [door, save] of Object.entries(DOORS)) {
  test(`${door} redacts every field, says so, and leaves no secret on disk`, async (t) => {
    const world = new World(t, WORDS_ONLY);
    const reply = await save(world);
    assert.match(reply, /Redacted 4 values \(1 github-token, 1 password, 1 private-key, 1 private-text\)/);
    assert.ok(!reply.includes(TRACE));
    const memory = world.memory(world.listed()[0]);
    assert.equal(memory.content, STORED);
    assert.equal(memory.title, 'Deploy with [REDACTED:github-token]');
    assert.equal(memory.source, 'https://[REDACTED:github-token]@example.com');
    await Promise.all(world.servers.map((server) => server.close()));
    assert.notDeepEqual(filesHolding(world.home, 'Ask first'), []);
    assert.deepEqual(filesHolding(world.home, TRACE), []);
  });
}

test('a save over HTTP is redacted', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const server = await HttpServer.start(world);
  const saved = await server.run('remember', { project: 'hermes', ...FIELDS });
  assert.equal(saved.redacted.password, 1);
  assert.deepEqual(filesHolding(world.home, TRACE), []);
});

test('a secret that an edit completes, or a derived title would cut, is redacted', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const server = await world.serve();
  const id = await server.save('DB_PASSWORD=$UNSET');
  await server.call('update_memory', { id, old_text: '$UNSET', new_text: `${TRACE}42` });
  await server.call('update_memory', { id, append: `and ${TOKEN}` });
  assert.match(world.memory(id).content, /^DB_PASSWORD=\[REDACTED:password\]\s+and \[REDACTED:github-token\]$/);
  for (let words = 8; words < 24; words++) await server.save(`${'word '.repeat(words)}${TOKEN}`);
  assert.deepEqual(filesHolding(world.home, TRACE), []);
});

test('tools that save nothing, and errors, repeat no secret', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const server = await world.serve();
  await server.save('The deploy token is kept in the vault');
  const user = `Remember that we always deploy with the token ${TOKEN}`;
  const captured = await server.call('capture_turn', { user, assistant: 'Noted.' });
  assert.match(captured, /\[REDACTED:github-token\]/);
  const replies = [
    captured,
    await server.call('check_conflicts', { content: `The deploy token is ${TOKEN}` }),
    await server.call('recall', { query: `deploy ${TOKEN}` }),
    await server.refused('remember', { content: 'x', category: TOKEN }),
    world.fails(1, ['show', TOKEN]),
  ];
  for (const reply of replies) assert.ok(!reply.includes(TRACE), reply);
  await server.close();
  assert.deepEqual(filesHolding(world.home, TRACE), []);
});

test('hashes, placeholders and code are stored as written', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const content = fs.readFileSync(new URL('../base/must-not-redact.txt', import.meta.url), 'utf8').trim();
  const reply = await mcp(world, 'remember', { content });
  assert.doesNotMatch(reply, /Redacted/);
  assert.equal(world.memory(idOf(reply)).content, content);
});

test('personal data goes only with its setting, and private text whatever the settings', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const server = await world.serve();
  const both = async (text) => [await server.save(text), world.save(text)].map((id) => world.memory(id).content);
  const contact = 'Ask ayse@example.com or +90 555 000 00 00 about 192.0.2.17';
  assert.deepEqual(await both(contact), [contact, contact]);
  world.ok(['config', 'set', 'redactPersonal', 'true']);
  const hidden = 'Ask [REDACTED:email] or [REDACTED:phone] about [REDACTED:ip-address]';
  assert.deepEqual(await both(contact), [hidden, hidden]);
  world.ok(['config', 'set', 'redactSecrets', 'false']);
  const kept = `${TOKEN} [REDACTED:private-text]`;
  assert.deepEqual(await both(`${TOKEN} <private>x</private>`), [kept, kept]);
});
