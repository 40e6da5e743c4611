// MCP over stdio, in every version.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { dataFolder, whileLocked } from './support/stores.mjs';
import { WORDS_ONLY, World } from './support/world.mjs';

const LEGACY = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];
const MODERN = '2026-07-28';
const KEY = 'io.modelcontextprotocol/';

const meta = (capabilities = {}, version = MODERN) => ({
  [`${KEY}protocolVersion`]: version,
  [`${KEY}clientCapabilities`]: capabilities,
  [`${KEY}clientInfo`]: { name: 'modern-client', version: '1' },
});
const line = (id, method, params) => JSON.stringify({ jsonrpc: '2.0', id, method, params });
const remember = (content) => ({ name: 'remember', arguments: { content } });
const rootsOf = (...folders) => ({ roots: folders.map((folder) => ({ uri: pathToFileURL(folder).href })) });

test('each legacy version is echoed and served, and any other gets the newest of them', async (t) => {
  const world = new World(t, WORDS_ONLY);
  for (const version of [...LEGACY, MODERN, '1999-01-01']) {
    const server = world.start();
    const opened = await server.initialize({ version });
    assert.equal(opened.protocolVersion, LEGACY.includes(version) ? version : LEGACY[0]);
    assert.equal(opened.serverInfo.name, 'lumen');
    assert.deepEqual((await server.request('ping')).result, {});
    assert.deepEqual(Object.keys((await server.request('tools/list')).result), ['tools']);
    assert.match(await server.call('remember', { content: `Spoken in ${version}` }), /^Saved/);
  }
});

test('a legacy client is served without a handshake, and with other keys in _meta', async (t) => {
  const { result } = await new World(t)
    .start()
    .request('tools/call', { name: 'list_memories', _meta: { progressToken: 1 } });
  assert.deepEqual(Object.keys(result), ['content']);
});

test('a modern request needs no other before it, and its result has the fields of that era', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const server = world.start();
  const result = async (method, params) => (await server.request(method, { ...params, _meta: meta() })).result;
  const [saved, listed, found] = [
    await result('tools/call', remember('Ship on Tuesdays')),
    await result('tools/list'),
    await result('server/discover'),
  ];
  for (const one of [saved, listed, found]) {
    assert.equal(one.resultType, 'complete');
    assert.equal(one._meta[`${KEY}serverInfo`].name, 'lumen');
  }
  for (const one of [listed, found]) assert.deepEqual([one.ttlMs, one.cacheScope], [0, 'private']);
  assert.deepEqual(found.supportedVersions, [MODERN, ...LEGACY]);
  assert.equal(found.instructions, (await server.initialize()).instructions);
  assert.equal(world.memory(world.listed()[0]).history[0].client, 'modern-client');
});

test('a request that the protocol forbids gets its own error code', async (t) => {
  const server = await new World(t).serve();
  for (const [method, params, code] of [
    ['resources/subscribe', undefined, -32601],
    ['ping', { _meta: meta() }, -32601],
    ['initialize', { _meta: meta() }, -32601],
    ['subscriptions/listen', { _meta: meta() }, -32601],
    ['server/discover', undefined, -32602],
    ['tools/list', { _meta: { [`${KEY}protocolVersion`]: MODERN } }, -32602],
    ['tools/list', { cursor: 'next' }, -32602],
    ['tools/list', [1], -32602],
    ['tools/call', undefined, -32602],
    ['tools/call', { name: 'recollect' }, -32602],
    ['tools/call', { name: 'reindex' }, -32602],
    ['tools/call', { name: 'recall', arguments: ['x'] }, -32602],
  ]) {
    assert.equal((await server.request(method, params)).error?.code, code, JSON.stringify([method, params]));
  }
  const { error } = await server.request('tools/list', { _meta: meta({}, '2031-01-01') });
  assert.deepEqual([error.code, error.data], [-32022, { requested: '2031-01-01', supported: [MODERN, ...LEGACY] }]);
});

test('an id is echoed with its type, and one that cannot be read is left out', async (t) => {
  const server = new World(t).start();
  for (const id of [0, -7, 2 ** 53 - 1, '', '0', 'é"\n']) {
    assert.deepEqual(await server.raw(line(id, 'ping')), { jsonrpc: '2.0', id, result: {} });
  }
  for (const text of [line(null, 'ping'), line(1.5, 'ping'), line({}, 'ping'), '7', 'null', '"ping"', '{}']) {
    const answer = await server.raw(text);
    assert.deepEqual([answer.error.code, 'id' in answer], [-32600, false], text);
  }
  assert.equal((await server.raw('{"id":3,"method":"ping"}')).error.code, -32600);
});

test('notifications, stray answers, blank lines, a byte order mark and CRLF draw no reply', async (t) => {
  const server = new World(t).start();
  const silent = [
    `\uFEFF${line(undefined, 'notifications/unheard-of')}`,
    line(undefined, 'notifications/cancelled', { requestId: 99 }),
    line(undefined, 'tools/call', remember('Not a request')),
    '{"jsonrpc":"2.0","id":"s1","result":{}}',
    ' ',
  ];
  assert.equal((await server.raw([...silent, line('last', 'ping'), ''].join('\r\n'))).id, 'last');
});

test('a batch is answered in 2025-03-26 and refused in other versions', async (t) => {
  const world = new World(t);
  const server = await world.serve({ version: '2025-03-26' });
  const notice = line(undefined, 'notifications/initialized');
  const answers = await server.raw(`[${notice}]\n[${[line('a', 'ping'), notice, line('b', 'initialize'), 5]}]`);
  assert.deepEqual(
    answers.map(({ id, error }) => [id, error?.code]),
    [
      ['a', undefined],
      ['b', -32600],
      [undefined, -32600],
    ],
  );
  assert.equal((await server.raw('[]')).error.code, -32600);
  assert.equal((await (await world.serve()).raw(`[${line('a', 'ping')}]`)).error.code, -32600);
});

test('a message that cannot be read is answered with the cause, and the server goes on', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const server = await world.serve();
  const saving = (content) => line('x', 'tools/call', remember(content));
  const nested = (levels) =>
    line('x', 'ping', 'HERE').replace('"HERE"', `${'{"a":'.repeat(levels)}1${'}'.repeat(levels)}`);
  const idLast = JSON.stringify({
    jsonrpc: '2.0',
    method: 'tools/call',
    params: remember('y'.repeat(5 << 20)),
    id: 'x',
  });
  for (const [text, cause] of [
    [saving('cut').slice(0, -3), /invalid JSON/],
    [Buffer.from(saving('café'), 'latin1'), /UTF-8/],
    [saving('half an emoji \ud83d'), /surrogate/],
    [nested(64), /64 levels/],
    [nested(100_000), /64 levels/],
    [saving('y'.repeat(4 << 20)), /4 MiB/],
    [idLast, /4 MiB/],
  ]) {
    const { id, error } = await server.raw(text);
    assert.deepEqual([id, error.code], ['x', -32700]);
    assert.match(error.message, cause);
  }
  assert.deepEqual((await server.raw(nested(63))).result, {});
  const id = await server.save('Still here');
  assert.deepEqual(world.listed(), [id]);
});

test('the tool list is short with every tool on, and its schemas hold only what every vendor accepts', async (t) => {
  const world = new World(t);
  world.ok(['conversations', 'enable']);
  const server = world.start();
  const { instructions } = await server.initialize();
  assert.ok(instructions.length < 2048);
  for (const tool of ['lumen_activate', 'recall', 'remember']) assert.ok(instructions.slice(0, 512).includes(tool));

  const answer = await server.request('tools/list', { _meta: meta() });
  assert.ok(Buffer.byteLength(JSON.stringify(answer)) < 8000);
  for (const { name, description, inputSchema, annotations, outputSchema } of answer.result.tools) {
    assert.match(name, /^[a-z_]{1,29}$/);
    assert.ok(description.length > 0 && description.length < 1000);
    assert.equal(outputSchema, undefined);
    const ofWriters = annotations.readOnlyHint ? [] : ['destructiveHint', 'idempotentHint'];
    assert.deepEqual(Object.keys(annotations), [...ofWriters, 'openWorldHint', 'readOnlyHint']);
    const { type, properties, required = [], ...rest } = inputSchema;
    assert.deepEqual([type, rest], ['object', {}]);
    assert.ok(required.every((field) => field in properties));
    for (const { type, description = '', items, enum: choices, ...rest } of Object.values(properties)) {
      assert.deepEqual([typeof description, rest], ['string', {}]);
      assert.ok(['string', 'integer', 'number', 'boolean', 'array'].includes(type));
      assert.deepEqual(items, type === 'array' ? { type: 'string' } : undefined);
      assert.ok(!choices || (type === 'string' && choices.every((choice) => typeof choice === 'string')));
    }
  }
  const hints = Object.fromEntries(answer.result.tools.map(({ name, annotations }) => [name, annotations]));
  assert.deepEqual([hints.recall.readOnlyHint, hints.remember.readOnlyHint], [true, false]);
  assert.deepEqual([hints.remember.destructiveHint, hints.forget.destructiveHint], [false, true]);
});

test('a legacy client is asked for its roots once, and again when they change', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const server = await world.serve({ cwd: world.home, capabilities: { roots: {} } });
  const answers = [rootsOf(world.home, world.repo('café au lait')), rootsOf(world.project)];
  server.onRequest = () => answers.shift();
  for (const content of ['One', 'Two'])
    assert.match(await server.call('remember', { content }), /project café au lait:/);
  server.send({ method: 'notifications/roots/list_changed' });
  assert.match(await server.call('remember', { content: 'Three' }), /project shop:/);
});

test('a client that declares roots and then refuses or stays silent gets the working folder', async (t) => {
  const world = new World(t, WORDS_ONLY);
  for (const error of [{ code: -32601, message: 'no' }, undefined]) {
    const server = await world.serve({ capabilities: { roots: {} } });
    server.onRequest = ({ id }) => error && server.send({ id, error });
    const replies = await Promise.all([server.call('list_memories'), server.call('lumen_activate')]);
    for (const reply of replies) assert.match(reply, /project shop/);
  }
});

test('a modern client is asked for its roots in a result, and nothing is written until it answers', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const server = world.start({ cwd: world.home });
  const call = { ...remember('Ship on Tuesdays'), _meta: meta({ roots: {} }) };
  const { result: asked } = await server.request('tools/call', call);
  const [[key, request]] = Object.entries(asked.inputRequests);
  assert.deepEqual([asked.resultType, request.method], ['input_required', 'roots/list']);
  assert.deepEqual(world.json(['projects']).projects, []);

  const answered = async (roots) =>
    (await server.request('tools/call', { ...call, inputResponses: { [key]: roots } })).result;
  assert.match((await answered(rootsOf(world.project))).content[0].text, /^Saved .* project shop/);
  assert.match((await answered(rootsOf())).content[0].text, /no project is known/);
});

test('the handshake and the tool list need no store, no lock and no readable config', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.save('Ship on Tuesdays');
  const opens = async () => {
    const server = await world.serve();
    assert.ok((await server.request('tools/list')).result.tools.length > 0);
    return server;
  };
  await whileLocked(path.join(dataFolder(world), 'catalog.db'), () => whileLocked(world.storeFile(), opens));

  const config = world.write(world.json(['status']).config_file, '{"meaning": ');
  const server = await opens();
  assert.match(await server.refused('list_memories'), /config\.json: invalid JSON/);
  fs.rmSync(config);
  assert.match(await server.call('list_memories'), /Ship on Tuesdays/);
});

test('at the end of its input the server answers what it has read, and prints nothing else', (t) => {
  const world = new World(t);
  const input = [1, 2, 3].map((id) => line(id, 'tools/call', remember(`Note ${id}`))).join('\n');
  const { status, stdout, stderr } = world.run(['serve'], { input });
  assert.deepEqual([status, stderr], [0, '']);
  assert.deepEqual(
    stdout.split('\n').map((text) => text && JSON.parse(text).id),
    [1, 2, 3, ''],
  );
  assert.equal(world.listed().length, 3);
});

test('a signal ends the server cleanly, with its access counts written', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = world.save('Ship on Tuesdays');
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    const server = await world.serve();
    await server.call('get_memory', { ids: [id] });
    assert.equal(await server.kill(signal), 0);
  }
  assert.equal(world.memory(id).access_count, 3);
});

test('the server ends when nobody reads its output', async (t) => {
  const server = await new World(t).serve();
  server.process.stdout.destroy();
  server.send({ id: 'x', method: 'ping' });
  assert.equal((await server.ended)[0], 0);
});
