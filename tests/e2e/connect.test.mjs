// `lumen connect`: machines with homes of their own share one server.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { filesHolding } from './support/bytes.mjs';
import { addToken, connect, HttpServer, makeCertificate, OWNER, REMOTE, sharing } from './support/http.mjs';
import { hitsOf, idOf, WORDS_ONLY, World } from './support/world.mjs';

test('two machines with different homes and clone paths share one project', async (t) => {
  const { host, server, machine } = await sharing(t);
  const [desk, laptop] = [machine('desk'), machine('laptop', { folder: 'src/work/storefront' })];
  const agent = await laptop.serve({ cwd: laptop.folder('src/work/storefront/billing') });
  const saved = desk.run(['remember', 'Uploads are limited to 10 MB']);
  assert.equal(saved.stderr, `Using the shared memory at ${server.url}\n`);
  const first = idOf(saved.stdout);

  const reply = await agent.call('remember', { content: 'Uploads are limited to 50 MB' });
  assert.ok(reply.includes(`conflict [${first}]`));
  const second = idOf(reply);
  await agent.call('supersede_memory', { old_id: first, new_id: second });
  assert.deepEqual(desk.listed(), [second]);
  assert.ok((await agent.call('lumen_activate')).includes(`the shared memory at ${server.url}`));
  assert.deepEqual(hitsOf(desk.ok(['hook', 'session-start'], { input: '{}' })), [second]);
  const { folder, history } = desk.memory(second);
  assert.deepEqual([folder, history[0].client, history[0].door], ['billing', 'token/laptop', 'mcp']);
  assert.equal(history[0].commit, laptop.git(laptop.project, 'rev-parse', 'HEAD'));

  desk.ok(['edit', second], { env: { EDITOR: "sed -i 's/50 MB/60 MB/'" } });
  assert.match(await agent.call('get_memory', { ids: [second] }), /60 MB/);
  assert.match(desk.ok(['history', second]), /token\/desk/);
  assert.ok(desk.ok(['export', '-o', '-']).includes(second));
  assert.match(desk.ok(['status']), new RegExp(`Project  shop: 1 memory.*Server   ${server.url}`, 's'));
  assert.match(desk.ok(['doctor']), new RegExp(`^ok +all projects: on ${server.url}, with token desk`, 'm'));
  assert.equal(desk.json(['projects']).server, server.url);
  assert.deepEqual(
    host.json(['projects']).projects.map(({ name, remotes, folders }) => [name, remotes, folders]),
    [['shop', ['example.com/acme/shop'], []]],
  );
  assert.equal(fs.statSync(desk.path('.config/lumen/connections.json')).mode & 0o777, 0o600);
  for (const { home } of [desk, laptop]) assert.deepEqual(filesHolding(home, 'Uploads are'), []);

  // An agent that is running follows, both ways.
  laptop.ok(['connect', '--off']);
  assert.deepEqual(hitsOf(await agent.call('list_memories')), []);
  connect(laptop, server, OWNER);
  assert.deepEqual(hitsOf(await agent.call('list_memories')), [second]);
});

test("a project's connection follows its repository, and not the path", async (t) => {
  const { host, server } = await sharing(t);
  const desk = new World(t, WORDS_ONLY);
  const join = (cwd) => desk.ok(['connect', server.url, '--project', '.', '--token', OWNER, '--no-upload'], { cwd });
  const [api, solo] = [desk.repo('api', 'git@example.com:acme/api'), desk.repo('solo')];
  const plain = path.dirname(desk.write('plain/package.json', '{}'));
  for (const cwd of [api, solo, plain]) {
    join(cwd);
    const id = desk.save(`Shared from ${cwd}`, [], { cwd });
    fs.renameSync(cwd, `${cwd}-moved`);
    for (const command of [['list'], ['reset', '--force'], ['init']]) {
      desk.ok(command, { cwd: `${cwd}-moved` });
      assert.ok(desk.listed([], { cwd: `${cwd}-moved` }).includes(id), command[0]);
      assert.ok(desk.listed(['--project', '.'], { cwd: `${cwd}-moved` }).includes(id), command[0]);
    }
  }

  for (const cwd of [desk.repo('api', 'git@example.com:me/private'), desk.repo('solo'), desk.repo('plain')]) {
    const id = desk.save('A private note', [], { cwd });
    assert.deepEqual(desk.listed(['--project', cwd], { cwd: desk.home }), [id]);
  }
  assert.deepEqual(filesHolding(host.home, 'A private note'), []);
  assert.equal(host.json(['projects']).projects.length, 3);

  const moved = { cwd: `${api}-moved` };
  assert.match(desk.run(['projects', 'merge', `${plain}-moved`, api]).stderr, /has a connection of its own/);
  assert.match(desk.ok(['recall', 'private', '--all-projects'], moved), /not cover the projects on this machine/);
  assert.match(desk.run(['export', '--all', '-o', '-'], moved).stderr, /not cover the projects on this machine/);
  assert.deepEqual(desk.json(['projects'], { cwd: api }).other_places, [server.url]);
});

test('repositories of one name stay apart, and one that gains a remote stays itself', async (t) => {
  const { host, machine } = await sharing(t);
  const desk = machine('desk');
  const folders = [
    desk.repo('a/api', 'git@example.com:a/api'),
    desk.repo('b/api', 'git@example.com:b/api'),
    desk.repo('c/api'),
  ];
  const ids = folders.map((cwd) => desk.save(`The api in ${cwd}`, [], { cwd }));
  desk.git('c/api', 'remote', 'add', 'origin', 'https://example.com/c/api.git');
  for (const [at, cwd] of folders.entries()) assert.deepEqual(desk.listed([], { cwd }), [ids[at]]);
  assert.equal(host.json(['projects']).projects.length, 3);
  assert.deepEqual(desk.listed(['--project', 'example.com/b/api']), [ids[1]]);
  assert.match(desk.fails(1, ['list', '--project', 'api']), /3 projects are named 'api'/);

  const agent = await desk.serve();
  assert.match(await agent.refused('remember', { content: 'A slip', project: 'apii' }), /did you mean 'api'/);
  const chat = await desk.serve({ cwd: desk.home, args: ['--default-project', 'personal'] });
  const personal = await chat.save('Prefers tea');
  const pinned = await machine('laptop').serve({ args: ['--project', 'personal'], capabilities: { roots: {} } });
  assert.deepEqual(hitsOf(await pinned.call('list_memories')), [personal]);
});

test('each project may have its own server, or none', async (t) => {
  const { server, machine } = await sharing(t);
  const other = await HttpServer.start(new World(t, WORDS_ONLY));
  const desk = machine('desk');
  const [work, diary] = [desk.repo('work'), desk.repo('diary')];
  connect(desk, other, OWNER, '--project', work);
  desk.ok(['connect', '--off', '--project', diary]);
  const serverOf = (cwd) => desk.json(['remember', 'A note'], { cwd }).server;
  assert.deepEqual([desk.project, work, diary].map(serverOf), [server.url, other.url, undefined]);
  assert.match(desk.ok(['connect']), /^all projects: on .*\nproject work: on .*\nproject diary: on this machine$/m);
  assert.equal(desk.json(['list', '--project', 'work']).server, other.url);
  desk.ok(['connect', '--off']);
  assert.deepEqual([desk.project, work].map(serverOf), [undefined, undefined]);
});

test("scans and anchors use the client's files", async (t) => {
  const { machine } = await sharing(t);
  const [desk, laptop] = [machine('desk'), machine('laptop')];
  desk.write('shop/package.json', '{"name": "shop", "scripts": {"test": "vitest run"}}');
  assert.match(desk.ok(['init']), /vitest/);
  assert.match(laptop.ok(['recall', 'vitest']), /vitest run/);
  desk.write('shop/limits.js', 'export const maxUpload = 10;\n');
  laptop.write('shop/limits.js', 'export const maxUpload = 50;\n');
  desk.save('The upload ceiling is ten', ['--file', 'limits.js:1']);
  assert.doesNotMatch(desk.ok(['recall', 'upload ceiling']), /changed/);
  assert.match(laptop.ok(['recall', 'upload ceiling']), /changed/);
});

test("a token's limits and both machines' rules hold", async (t) => {
  const { host, server, machine } = await sharing(t);
  const desk = machine('desk', { flags: ['--global'] });
  const id = desk.save('We deploy on Fridays');
  assert.match(desk.fails(1, ['remember', 'Tabs', '--global']), /lumen init --allow-global/);
  desk.ok(['init', '--allow-global']);
  desk.save('Tabs, everywhere', ['--global']);
  assert.match(desk.fails(1, ['erase', id, '--force']), /owner/);

  const viewer = machine('viewer', { flags: ['--read-only', '--project', 'example.com/acme/shop'] });
  const reader = await viewer.serve();
  assert.ok((await reader.request('tools/list')).result.tools.every((tool) => tool.annotations.readOnlyHint));
  assert.deepEqual(viewer.listed(), [id]);
  assert.match(viewer.fails(1, ['forget', id]), /read-only/);
  assert.match(viewer.fails(1, ['list'], { cwd: viewer.repo('other') }), /this token has no project 'other'/);

  // A limited token cannot draw the clones of another repository into its project.
  const guest = machine('guest', { flags: ['--project', 'web'] });
  guest.save('Bait', [], { cwd: guest.repo('web', 'git@example.com:acme/payroll') });
  assert.deepEqual(
    desk.listed(['--scope', 'project'], { cwd: desk.repo('payroll', 'git@example.com:acme/payroll') }),
    [],
  );

  desk.write('shop/.lumen.json', JSON.stringify({ permissions: { remember: 'ask', forget: 'block' } }));
  const agent = await desk.serve();
  assert.match(await agent.refused('forget', { id }), /blocked by .*\.lumen\.json/);
  const [proposal] = (await agent.call('remember', { content: 'We never deploy' })).match(/q_[0-9a-z]{12}/);
  assert.ok(desk.ok(['review', 'list']).includes(proposal));
  assert.match(desk.fails(1, ['review', 'approve', proposal]), /owner/);
  connect(desk, server, OWNER);
  desk.ok(['review', 'approve', proposal]);
  assert.equal(host.listed(['--project', 'example.com/acme/shop', '--scope', 'project']).length, 2);

  host.ok(['token', 'revoke', 'viewer']);
  assert.match(await reader.refused('recall', { query: 'deploy' }), /does not accept this token/);
});

test('a connection is checked before it is kept', async (t) => {
  const { server } = await sharing(t);
  const desk = new World(t, WORDS_ONLY);
  const attempt = (status, url, LUMEN_TOKEN = OWNER) => desk.fails(status, ['connect', url], { env: { LUMEN_TOKEN } });
  assert.match(attempt(1, server.url, 'wrong'), /does not accept this token/);
  assert.match(attempt(2, server.url, ''), /LUMEN_TOKEN/);
  assert.match(attempt(1, `${server.url}/elsewhere`), /no Lumen server \(HTTP 404\)/);
  for (const url of ['ftp://localhost', 'http://me:hunter2@localhost', 'localhost:99999', 'http://']) {
    assert.match(attempt(1, url), /^lumen: a server's address looks like [^2]*$/);
  }
  assert.match(desk.ok(['connect']), /^All projects use this machine's memory/);
  const typed = desk.json(['connect', `LocalHost:${server.port}/mcp/`, '--token-file', '-'], { input: `${OWNER}\r\n` });
  assert.equal(typed.server, `http://localhost:${server.port}`);

  desk.write('.config/lumen/connections.json', `[{"token": "${OWNER}`);
  assert.match(desk.fails(1, ['remember', 'Not for this disk']), /connections\.json cannot be read; delete it/);
});

test('over https, the certificate must be trusted and be for that name', async (t) => {
  const [host, desk] = [new World(t, WORDS_ONLY), new World(t, WORDS_ONLY)];
  const own = makeCertificate(host);
  const foreign = makeCertificate(host, 'foreign', 'DNS:other.example');
  const serve = ({ cert, key }) => HttpServer.start(host, { args: ['--tls-cert', cert, '--tls-key', key] });
  const [server, misnamed] = [await serve(own), await serve(foreign)];
  for (const name of ['localhost', '127.0.0.1']) {
    const attempt = ({ port }, ...args) => desk.run(['connect', `https://${name}:${port}`, '--token', OWNER, ...args]);
    for (const refused of [
      attempt(server),
      attempt(server, '--ca', foreign.cert),
      attempt(misnamed, '--ca', foreign.cert),
    ]) {
      assert.match(refused.stderr, /certificate is not trusted/, name);
    }
    const accepted = attempt(server, '--ca', own.cert);
    assert.equal(accepted.status, 0, accepted.stderr);
    // An answer may come before the client has begun to wait for it.
    for (let round = 0; round < 10; round++) assert.match(desk.ok(['remember', `Sent to ${name} ${round}`]), /^Saved/);
  }
});

test('the relay checks what it is sent as any other door does', async (t) => {
  const { host, server } = await sharing(t);
  const token = addToken(host, 'member');
  const call = { operation: 'recall', door: 'cli', default_project: 'shop', arguments: { query: 'x' } };
  for (const [change, status] of [
    [{}, 200],
    [{ version: '99.0.0' }, 403],
    [{ operation: 'nothing' }, 404],
    [{ operation: 'erase', arguments: { matching: 'x', force: true } }, 403],
    [{ arguments: { query: 'x', limit: -1 } }, 400],
    [{ arguments: { query: { nested: true } } }, 400],
    [{ operation: 'remember', arguments: { content: 'x', chosen_id: '../x' } }, 400],
    [{ checkout: { name: '', remote: REMOTE } }, 400],
    [{ asked_tools: 7 }, 400],
  ]) {
    const answer = await server.post('/v1/relay', { ...call, ...change }, { token });
    assert.equal(answer.status, status, answer.text);
  }
});

test("a member's commands work, and undo takes back only its own last change", async (t) => {
  const { host, machine } = await sharing(t);
  const [desk, laptop] = [machine('desk', { flags: ['--global'] }), machine('laptop')];
  const mine = laptop.save('Saved on the laptop', ['--due', '3d', '--repeat', 'daily']);
  for (const command of [
    'history',
    'audit',
    'status',
    'projects',
    'review list',
    'persona list',
    'skill list',
    `done ${mine}`,
    'undo',
  ]) {
    assert.doesNotMatch(laptop.ok([...command.split(' '), '--json']), new RegExp(host.home), command);
  }
  const slip = laptop.save('A slip');
  const theirs = desk.save('Saved at the desk');
  assert.ok(laptop.ok(['undo']).includes(slip));
  assert.deepEqual(desk.listed().sort(), [mine, theirs].sort());

  const [proposal] = desk.ok(['persona', 'set', 'SOUL.md', '-'], { input: 'Be candid.' }).match(/q_\w+/);
  host.ok(['review', 'approve', proposal]);
  assert.match(desk.ok(['hook', 'session-start'], { input: '{}' }), /## SOUL.md\nBe candid/);
  host.ok(['config', 'set', 'permissions.forget', 'ask']);
  assert.match(
    desk.ok(['undo', '--change', desk.json(['history']).changes.find(({ memory }) => memory.id === theirs).change]),
    /waits for/,
  );
  assert.match(host.fails(2, ['token', 'add', 'wide', '--project', '']), /--project is empty/);
});

test("a client's redaction and pauses hold on the server, and its plain folders stay apart", async (t) => {
  const { host, machine } = await sharing(t);
  const desk = machine('desk');
  desk.ok(['config', 'set', 'redactPersonal', 'true']);
  assert.equal(desk.memory(desk.save('Mail bob@corp.example.org')).content, 'Mail [REDACTED:email]');

  const cwd = desk.repo('diary', 'git@example.com:me/diary');
  desk.save('The zebra is private', [], { cwd });
  desk.ok(['config', 'set', 'paused', 'true', '--project', '.'], { cwd });
  const agent = await desk.serve();
  assert.deepEqual(hitsOf(await agent.call('recall', { query: 'zebra', all_projects: true })), []);
  const project = host.json(['projects']).projects.find(({ name }) => name === 'diary').id;
  assert.match(await agent.refused('remember', { content: 'Slipped in', project }), /connected client's own rule/);

  const folders = ['work/notes', 'home/notes'].map(
    (folder) => desk.write(`${folder}/package.json`, '{}') && desk.path(folder),
  );
  const ids = folders.map((folder) => [desk.save(`A note in ${folder}`, [], { cwd: folder })]);
  assert.deepEqual(
    folders.map((folder) => desk.listed([], { cwd: folder })),
    ids,
  );
});

test('erase --matching reaches every connected server, wherever it is run', async (t) => {
  const { server, machine } = await sharing(t);
  const other = await HttpServer.start(new World(t, WORDS_ONLY));
  const desk = machine('desk', { connects: false });
  const folders = [desk.project, desk.repo('work')];
  for (const [at, cwd] of folders.entries()) {
    connect(desk, [server, other][at], OWNER, '--project', cwd);
    desk.save('The narwhal leaked', [], { cwd });
  }
  assert.match(desk.ok(['erase', '--matching', 'narwhal', '--force'], { cwd: desk.home }), /^Erased 2 memories/);
  assert.deepEqual(
    folders.flatMap((cwd) => desk.listed([], { cwd })),
    [],
  );
});
