// Input far past each limit is refused at every door by a process whose memory and processor time are capped. Reading
// a flood whole would break the first cap, and work that grows with the square of the input the second.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { describe, test } from 'node:test';
import { Dashboard } from './support/browser.mjs';
import { connect, HttpServer, OWNER } from './support/http.mjs';
import { idOf, WORDS_ONLY, World } from './support/world.mjs';

const MIB = 1 << 20;
const MEMORY_CAP = 128 * MIB;
const capped = (command) => ['prlimit', [`--data=${MEMORY_CAP}`, '--cpu=20', '--core=0', ...command]];

const HUGE = 'Uploads are slow. '.repeat(MIB / 18);
const NESTED = '['.repeat(MIB) + ']'.repeat(MIB);
const MANY = Array.from({ length: 100_000 }, (_, n) => `t${n}`);

const PAST_FIELDS = [
  [{ content: HUGE }, /limit is 262144/],
  [{ content: 'x', title: HUGE }, /limit is 300/],
  [{ content: 'x', source: HUGE }, /limit is 1000/],
  [{ content: 'x', tags: [HUGE] }, /limit is 100\b/],
  [{ content: 'x', tags: MANY }, /limit is 64/],
];
const PAST_ARGUMENTS = [
  ...PAST_FIELDS.map((row) => ['remember', ...row]),
  ['remember', { content: 'x', files: MANY }, /limit is 32/],
  ['recall', { query: HUGE }, /65536|64 KiB/],
  ['check_conflicts', { content: HUGE }, /limit is 262144/],
  ['capture_turn', { user: HUGE }, /limit is 262144/],
  ['update_persona', { name: 'SOUL.md', content: HUGE }, /limit is 262144/],
  ['update_persona', { name: 'release', content: `---\ndescription: Ship\n---\n${HUGE}` }, /limit is 262144/],
];

/** The start of a JSON text, and then more of its last string than the process could hold. */
function* flood(start) {
  yield start;
  const piece = Buffer.alloc(MIB, 'x');
  for (let sent = 0; sent <= MEMORY_CAP; sent += MIB) yield piece;
}

/** `refusal` takes an operation and its arguments, and returns the error's text. */
async function assertArgumentsRefused(world, refusal) {
  for (const [operation, args, limit] of PAST_ARGUMENTS) assert.match(await refusal(operation, args), limit);
  assert.deepEqual(world.listed(), []);
}

async function assertBodiesRefused(client, path, token) {
  assert.match((await client.post(path, NESTED, { token })).text, /64 levels/);
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const request = http.request(client.url + path, { method: 'POST', headers, agent: false });
  const sending = pipeline(Readable.from(flood('{"content": "')), request).catch(() => {});
  const [response] = await once(request, 'response');
  assert.match(await text(response), /limit of 4 MiB/);
  request.destroy();
  await sending;
}

const restRefusal = (client, token) => async (operation, args) => {
  const answer = await client.post(`/v1/operations/${operation}`, { project: 'shop', ...args }, { token });
  assert.equal(answer.status, 400, answer.text.slice(0, 300));
  return answer.json.error;
};

describe('under a cap on memory and time', { skip: process.platform !== 'linux' }, () => {
  test('MCP on the standard streams', async (t) => {
    const world = new World(t);
    const server = await world.serve({ through: capped });
    await assertArgumentsRefused(world, (tool, args) => server.refused(tool, args));
    assert.match((await server.raw(NESTED)).error.message, /64 levels/);
    await pipeline(Readable.from(flood('{"method": "')), server.process.stdin, { end: false });
    assert.match((await server.raw('"}')).error.message, /4 MiB/);
    await server.save('Still working');
  });

  test('REST, MCP over HTTP, and a connected client', async (t) => {
    const [world, laptop] = [new World(t), new World(t)];
    const server = await HttpServer.start(world, { through: capped });
    await assertArgumentsRefused(world, restRefusal(server, OWNER));
    await assertArgumentsRefused(
      world,
      async (tool, args) => (await server.tool(tool, args, { path: '/mcp/shop' })).text,
    );
    for (const path of ['/v1/operations/remember', '/v1/relay', '/mcp']) await assertBodiesRefused(server, path, OWNER);
    connect(laptop, server, OWNER);
    const agent = await laptop.serve({ through: capped });
    await assertArgumentsRefused(laptop, (tool, args) => agent.refused(tool, args));
    await agent.save('Still working');
  });

  test("the dashboard's API", async (t) => {
    const world = new World(t);
    world.ok(['forget', world.save('The project exists')]);
    const { url, key } = await Dashboard.start(world, { through: capped });
    const client = Object.assign(new HttpServer(), { url });
    await assertArgumentsRefused(world, restRefusal(client, key));
    await assertBodiesRefused(client, '/v1/operations/remember', key);
  });

  test('commands and hooks', (t) => {
    const world = new World(t);
    const id = world.save('Uploads are slow');
    const endless = (command) => ['sh', ['-c', 'yes | "$@"', 'sh', ...capped(command).flat()]];
    const longest = HUGE.slice(0, 120_000);
    for (const [args, limit] of [
      [['remember', '-'], /limit/],
      [['edit', id, '--content', '-'], /limit/],
      [['persona', 'set', 'SOUL.md', '-'], /limit/],
      [['persona', 'import', '-'], /limit/],
      [['skill', 'add', '-'], /limit/],
      [['erase', '--matching', '-'], /limit/],
      [['remember', 'x', '--title', longest], /limit is 300/],
      [['remember', 'x', '--tags', MANY.slice(0, 15_000).join()], /limit is 64/],
      [['recall', longest], /65536|64 KiB/],
    ]) {
      assert.match(world.fails(1, args, { through: endless }), limit, args[0]);
    }
    assert.match(world.fails(1, ['remember', '-'], { input: HUGE, through: capped }), /limit is 262144/);
    // A hook never fails its client, and is silent where its own deadline comes first.
    assert.match(world.fails(0, ['hook', 'prompt'], { through: endless }), /limit|^$/);
    assert.match(world.fails(0, ['hook', 'prompt'], { input: NESTED, through: capped }), /64 levels|^$/);
    assert.deepEqual([world.listed(), world.memory(id).revision], [[id], 1]);
  });

  test('import skips what is past a limit, and takes the rest', (t) => {
    const world = new World(t, WORDS_ONLY);
    const lines = [{ content: 'First' }, ...PAST_FIELDS.map(([fields]) => fields)].map((line) => JSON.stringify(line));
    world.write('shop/start', `${lines.join('\n')}\n{"content": ${NESTED}}\n{"content": "`);
    const script = `{ cat start; head -c ${MEMORY_CAP} /dev/zero | tr '\\0' x; printf '"}\\n{"content": "Last"}'; } | "$@"`;
    const through = (command) => ['sh', ['-c', script, 'sh', ...capped(command).flat()]];
    const { status, stdout, stderr } = world.run(['import', '-'], { through });
    assert.equal(status, 1);
    for (const limit of [...PAST_FIELDS.map((row) => row[1]), /64 levels/, /4 MiB/])
      assert.match(stdout + stderr, limit);
    assert.equal(world.listed().length, 2);
  });

  test('text at the limit is saved, compared, found and edited, whatever its shape', async (t) => {
    const world = new World(t, { LUMEN_REDACT_PERSONAL: 'on' });
    const fill = (piece, bytes) => `Uploads ${piece.repeat((bytes - 12) / Buffer.byteLength(piece))} end`;
    for (const piece of ['The limit is 10 MB. ', 'a', '\n', 'src/', 'key_', '`<a ']) {
      const server = await world.serve({ through: capped, cwd: world.repo(`shape-${world.servers.length}`) });
      const content = fill(piece, 256 << 10);
      const id = await server.save(content);
      await server.call('check_conflicts', { content: content.replace('end', 'fin') });
      assert.equal(idOf(await server.call('recall', { query: fill(piece, 64 << 10) })), id);
      await server.call('update_memory', { id, content: content.replace('Uploads', 'Imports') });
      await server.kill();
    }
  });
});
