// The REST routes: LumenCore's four, and one for each operation.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addToken, HttpServer } from './support/http.mjs';
import { WORDS_ONLY, World } from './support/world.mjs';

const backups = { project: 'hermes', category: 'note', title: 'Backup window', content: 'Backups run at 02:00 UTC.' };

test("LumenCore's routes take and return its shapes", async (t) => {
  const server = await HttpServer.start(new World(t, WORDS_ONLY));
  const health = await server.get('/v1/health', { token: null });
  assert.deepEqual(health.json, { ok: true, service: 'lumencore', version: health.headers.server.split('/')[1] });
  assert.deepEqual((await server.get('/v1/recall?project=hermes&q=backups')).json, { ok: true, results: [] });

  const saved = await server.post('/v1/remember', { ...backups, importance: null });
  const { id, projectId, createdAt } = saved.json.memory;
  assert.match(createdAt, /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/);
  const memory = {
    id,
    projectId,
    scope: 'project',
    category: 'note',
    title: backups.title,
    content: backups.content,
    tags: [],
    importance: 3,
    source: 'http-api',
    confidence: 1,
    supersedesId: null,
    supersededById: null,
    lastAccessed: null,
    accessCount: 0,
    expiresAt: null,
    projectPath: 'hermes',
    createdAt,
    updatedAt: createdAt,
  };
  assert.deepEqual(saved.json, { ok: true, memory });
  assert.deepEqual((await server.get('/v1/list?project=hermes')).json, { ok: true, memories: [memory] });
  const found = await server.get('/v1/recall?project=hermes&q=when+do+backups+run%3F&limit=5');
  assert.deepEqual(found.json, { ok: true, results: [memory] });

  const save = async (fields) => (await server.post('/v1/remember', { ...backups, ...fields })).json.memory.id;
  const decision = await save({ category: 'decision', content: 'Backups go to S3', importance: 5, tags: ['ops'] });
  const minor = await save({ content: 'Backups are logged', importance: 1 });
  const global = await save({ content: 'Backups are encrypted', scope: 'global' });
  for (const [path, ids] of [
    ['list?project=hermes', [decision, id, minor]],
    ['list?project=HERMES&limit=1', [decision]],
    ['list?project=hermes&category=note', [id, minor]],
    ['list?project=other', []],
    ['recall?project=hermes', [decision, id, minor]],
    ['recall?project=hermes&q=backups&category=decision', [decision]],
    ['recall?project=hermes&q=backups&scope=global', [global]],
  ]) {
    const { json } = await server.get(`/v1/${path}`);
    assert.deepEqual(
      (json.results ?? json.memories).map((one) => one.id),
      ids,
      path,
    );
  }
  for (const [answer, status, error] of [
    [await server.get('/v1/recall?q=x'), 400, 'project required'],
    [await server.get('/v1/list'), 400, 'project required'],
    [await server.post('/v1/remember', ''), 400, 'project required'],
    [await server.post('/v1/remember', { ...backups, title: '' }), 400, 'category, title, content required'],
    [await server.get('/v1/list?project=hermes', { token: null }), 401, 'unauthorized'],
    [await server.get('/v1/nothing'), 404, 'unknown endpoint'],
  ]) {
    assert.deepEqual([answer.status, answer.json], [status, { ok: false, error }]);
  }
  assert.deepEqual(
    (await server.run('projects')).projects.map((project) => project.name),
    ['hermes'],
  );
});

test('each operation has a route, with JSON or text, and errors have a status', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const token = addToken(world, 'laptop');
  const server = await HttpServer.start(world);
  const local = world.save('We deploy on Fridays');
  const { id } = await server.run('remember', { project: 'shop', content: 'We deploy with Ansible' }, { token });
  assert.deepEqual(world.listed().sort(), [id, local].sort());
  assert.match(world.ok(['show', id]), /token\/laptop/);
  const asText = await server.post('/v1/operations/recall?format=text&project=shop', { query: 'ansible' });
  assert.ok(asText.json.text.includes(`\n[${id}] We deploy with Ansible`));

  for (const [operation, body, status, error] of [
    ['recall', {}, 400, /query is required/],
    ['recall', '{"query": ', 400, /JSON/],
    ['recall', '[]', 400, /must be a JSON object/],
    ['remember', { content: 'Where to?' }, 400, /no project is known/],
    ['forget', { project: 'shop', id: 'm_000000000000' }, 404, /there is no memory/],
  ]) {
    const answer = await server.post(`/v1/operations/${operation}`, body);
    assert.equal(answer.status, status, answer.text);
    assert.match(answer.json.error, error);
  }
  const wrongMethod = await server.get('/v1/operations/recall');
  assert.deepEqual([wrongMethod.status, wrongMethod.headers.allow], [405, 'POST']);

  const { paths } = (await server.get('/v1/openapi.json')).json;
  for (const tool of (await server.mcp('tools/list')).json.result.tools) {
    const { schema } = paths[`/v1/operations/${tool.name}`].post.requestBody.content['application/json'];
    assert.deepEqual(schema.required, tool.inputSchema.required);
    assert.ok(Object.keys(tool.inputSchema.properties).every((name) => name in schema.properties));
  }
});

test('a day has the same bounds over HTTP as at the other doors', async (t) => {
  const world = new World(t, { ...WORDS_ONLY, TZ: 'Asia/Tokyo' });
  world.load([{ content: 'Year end', created_at: '2026-12-31T23:30:00-05:00' }]);
  const server = await HttpServer.start(world);
  const totalOn = async (day) => (await server.run('list_memories', { project: 'shop', since: day, until: day })).total;
  assert.deepEqual([await totalOn('2026-12-31'), await totalOn('2027-01-01')], [0, 1]);
});
