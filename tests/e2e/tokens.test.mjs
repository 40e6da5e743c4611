// What each kind of token may do. The routes and tools come from the server's own lists, so new ones are covered.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { test } from 'node:test';
import { addToken, HttpServer } from './support/http.mjs';
import { WORDS_ONLY, World } from './support/world.mjs';

/** Every way in: its `name`, the `schema` of its arguments, whether it `writes`, and a function to `send` some. */
async function doorsOf(server) {
  const { paths } = (await server.get('/v1/openapi.json')).json;
  const doors = [];
  for (const [path, { get, post }] of Object.entries(paths)) {
    const writes = (get ?? post)['x-effect'] !== 'read';
    if (post) {
      const { schema } = post.requestBody.content['application/json'];
      for (const name of post.parameters ? [path, `${path}?format=text`] : [path]) {
        doors.push({ name, schema, writes, send: (args, token) => server.post(name, args, { token }) });
      }
    } else if (!get.security) {
      const properties = Object.fromEntries(get.parameters.map(({ name, schema }) => [name, schema]));
      const send = (args, token) => server.get(`${path}?${new URLSearchParams(args)}`, { token });
      doors.push({ name: path, schema: { properties, required: ['q'] }, writes, send });
    }
  }
  for (const { name, inputSchema, annotations } of (await server.mcp('tools/list')).json.result.tools) {
    const send = (args, token) => server.mcp('tools/call', { name, arguments: args }, { token });
    doors.push({ name, schema: inputSchema, writes: !annotations.readOnlyHint, send });
  }
  return doors;
}

/** Arguments that fit the schema: the required ones alone, and then with each other one in each of its values. */
function variantsOf({ properties, required = [] }, { id, text }) {
  const valuesOf = (name) => {
    const { type, enum: choices } = properties[name];
    const word = /(^|_)ids?$|supersedes/.test(name) ? id : text;
    return choices ?? [{ boolean: true, integer: 1, number: 1, array: [word], string: word }[type]];
  };
  const names = Object.keys(properties).filter((name) => name !== 'project');
  const base = Object.fromEntries(
    names.filter((name) => required.includes(name)).map((name) => [name, valuesOf(name)[0]]),
  );
  return [base, ...names.flatMap((name) => valuesOf(name).map((value) => ({ ...base, [name]: value })))];
}

const succeeded = ({ status, json }) => status < 300 && !json.error && !json.result?.isError;

/** Changes with every write to the store. */
function sequenceOf(file) {
  const database = new DatabaseSync(file, { readOnly: true });
  const { seq } = database.prepare('SELECT seq FROM store').get();
  database.close();
  return seq;
}

/** A server with the projects `shop` and `vault`, and a global memory. All but shop's speak of a walrus. */
async function setUp(t) {
  const world = new World(t, WORDS_ONLY);
  const vault = world.repo('vault', 'git@example.com:acme/vault.git');
  const own = world.save('The launch plan is public');
  const hidden = world.save('The launch plan is a walrus', [], { cwd: vault });
  const global = world.save('Every launch plan needs a walrus', [], { cwd: world.home });
  const server = await HttpServer.start(world);
  const status = world.json(['status'], { cwd: vault });
  const files = { shop: world.storeFile(), vault: status.project_counts.file, global: status.global_counts.file };
  return { world, server, own, hidden, global, files, vaultId: status.project_id, doors: await doorsOf(server) };
}

test('without a token, or with a revoked one, only health answers', async (t) => {
  const { world, server, doors, own } = await setUp(t);
  const token = addToken(world, 'lost');
  assert.equal((await server.get('/v1/openapi.json', { token })).status, 200);
  assert.match(world.ok(['token', 'revoke', 'lost']), /^Revoked/);
  assert.ok(doors.length > 40);
  for (const refused of [null, token]) {
    for (const { name, schema, send } of doors) {
      const [args] = variantsOf(schema, { id: own, text: 'launch plan' });
      assert.equal((await send({ ...args, project: 'shop' }, refused)).status, 401, name);
    }
    for (const path of ['/v1/openapi.json', '/mcp', '/mcp/shop']) {
      assert.equal(
        (await server.request(path.endsWith('json') ? 'GET' : 'POST', path, { token: refused })).status,
        401,
      );
    }
    assert.equal((await server.get('/v1/health', { token: refused })).status, 200);
  }
});

test('a read-only token changes nothing, and is offered no tool that would', async (t) => {
  const { world, server, doors, own, files } = await setUp(t);
  const token = addToken(world, 'viewer', '--read-only', '--global');
  const before = Object.values(files).map(sequenceOf);
  for (const { name, schema, writes, send } of doors) {
    for (const args of variantsOf(schema, { id: own, text: 'launch plan' })) {
      for (const project of ['shop', 'brand-new']) {
        const answer = await send({ ...args, project }, token);
        assert.ok(answer.status < 500 && !(writes && succeeded(answer)), `${name}: ${answer.text}`);
      }
    }
  }
  assert.deepEqual(Object.values(files).map(sequenceOf), before);
  assert.equal(world.json(['projects']).projects.length, 2);

  const { tools } = (await server.mcp('tools/list', {}, { token })).json.result;
  assert.ok(tools.every((tool) => tool.annotations.readOnlyHint));
  assert.match((await server.tool('recall', { query: 'walrus', project: 'vault' }, { token })).text, /is a walrus/);
  const refusal = await server.tool('remember', { content: 'No', project: 'shop' }, { token });
  assert.ok(refusal.isError);
  assert.match(refusal.text, /read-only/);
});

test('a token for one project learns nothing of another, nor of global memory', async (t) => {
  const { world, server, doors, own, hidden, global, files, vaultId } = await setUp(t);
  const token = addToken(world, 'guest', '--project', 'shop');
  const before = [files.vault, files.global].map(sequenceOf);
  const secrets = new RegExp(['walrus', 'vault', vaultId, hidden, global].join('|'));
  // What is hidden must get the very answer of what does not exist.
  const twins = [
    ['project', 'vault', 'zzzzz'],
    ['project', vaultId, 'p_zzzzzzzzzzzz'],
    ['project', 'example.com/acme/vault', 'example.com/acme/zzzzz'],
    ['project', world.path('vault'), world.path('zzzzz')],
    ['id', hidden, 'm_zzzzzzzzzzzz'],
    ['id', global, 'm_zzzzzzzzzzzz'],
  ];
  for (const { name, schema, send } of doors) {
    for (const args of variantsOf(schema, { id: own, text: 'launch plan' })) {
      const answer = await send(name.match(/^\/v1\/\w+$/) ? { ...args, project: 'shop' } : args, token);
      assert.ok(answer.status < 500, `${name}: ${answer.text}`);
      assert.doesNotMatch(answer.text, secrets, name);
    }
    for (const [kind, real, invented] of twins) {
      const answerFor = async (value) => {
        const [args] = variantsOf(schema, { id: kind === 'id' ? value : own, text: 'launch plan' });
        const sent = { ...args, project: kind === 'id' ? 'shop' : value };
        if (!JSON.stringify(sent).includes(value)) return undefined;
        const { status, text } = await send(sent, token);
        return [status, text.replaceAll(value, '?')];
      };
      assert.deepEqual(await answerFor(real), await answerFor(invented), name);
    }
  }
  assert.deepEqual([files.vault, files.global].map(sequenceOf), before);
  assert.equal(world.json(['projects']).projects.length, 2);
  assert.ok(sequenceOf(files.shop) > 5);
  assert.equal((await server.run('list_memories', { tags: ['none'] }, { token })).scopes.length, 1);
});

test('only an owner runs what is for people alone, and permissions bind tokens', async (t) => {
  const { world, server, own } = await setUp(t);
  const [member, owner] = [addToken(world, 'member', '--global'), addToken(world, 'boss', '--owner')];
  const statusOf = async (operation, args, token) =>
    (await server.post(`/v1/operations/${operation}`, { project: 'shop', ...args }, { token })).status;
  for (const [operation, args, forOwner] of [
    ['reindex', {}, 200],
    ['review_approve', { id: 'q_000000000000' }, 404],
  ]) {
    assert.deepEqual(
      [await statusOf(operation, args, member), await statusOf(operation, args, owner)],
      [403, forOwner],
    );
  }
  world.write('.config/lumen/config.json', JSON.stringify({ permissions: { forget: 'block', remember: 'ask' } }));
  for (const token of [member, owner]) {
    assert.equal(await statusOf('forget', { id: own }, token), 403);
    const body = { project: 'shop', category: 'note', title: 'Proposed', content: 'It waits for a person' };
    const answer = await server.post('/v1/remember', body, { token });
    assert.equal(answer.status, 202);
    assert.match(answer.json.memory.id, /^q_/);
  }
  assert.deepEqual(world.listed(['--scope', 'project']), [own]);
});

test('no argument makes the server read a path', async (t) => {
  const { world, doors, own } = await setUp(t);
  const folder = world.repo('private');
  const file = world.write('private/README.md', '# Private\n\nThe password is a narwhal.\n');
  world.write('private/package.json', '{"name": "narwhal", "scripts": {"test": "narwhal"}}');
  world.write('private/.lumen.json', '{"name": "narwhal"}');
  world.write('shop/README.md', '# Shop\n\nA narwhal lives here.\n');
  for (const { name, schema, send } of doors) {
    const attempts = [
      ...[folder, `file://${folder}`, '.', '../private'].map((project) => ({ project, text: 'README.md' })),
      { project: 'shop', text: file },
    ];
    for (const { project, text } of attempts) {
      const variants = variantsOf(schema, { id: own, text });
      for (const args of project === 'shop' ? variants : variants.slice(0, 1)) {
        const answer = await send({ ...args, project });
        assert.doesNotMatch(answer.text, /narwhal/, name);
      }
    }
  }
  assert.ok(world.json(['projects']).projects.every(({ folders }) => !folders.includes(folder)));
  assert.deepEqual(fs.readdirSync(folder).sort(), ['.git', '.lumen.json', 'README.md', 'package.json']);
});

test('tokens are added, listed and revoked by name', (t) => {
  const world = new World(t, WORDS_ONLY);
  assert.match(world.ok(['token', 'list']), /No tokens yet/);
  const added = world.run(['token', 'add', 'ci', '--read-only', '--project', 'shop,web']);
  assert.match(added.stdout, /^lumen_[0-9a-f]{48}\n$/);
  assert.match(added.stderr, /no project 'web', so it starts here.*\nToken ci is read-only for shop, web\./);
  world.save('The folder joins the project that the token has');
  assert.equal(world.json(['projects']).projects.length, 2);
  world.ok(['projects', 'rename', 'web', 'site']);
  assert.deepEqual(world.json(['token', 'list']).tokens[0].projects, ['shop', 'site']);
  assert.match(world.fails(1, ['token', 'add', 'CI']), /there is a token 'CI' already/);
  assert.match(world.fails(1, ['token', 'add', 'two words']), /letters, digits/);
  assert.match(world.fails(2, ['token', 'add', 'x', '--owner', '--read-only']), /every right/);
  assert.equal(
    world.fails(1, ['token', 'revoke', added.stdout.trim()]),
    'lumen: no token has that name; the names are ci\n',
  );
});
