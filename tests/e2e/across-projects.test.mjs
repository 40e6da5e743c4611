// `lumen move`, and the reads that cover every project: activity, history and usage.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { filesHolding } from './support/bytes.mjs';
import { addToken, HttpServer } from './support/http.mjs';
import { dataFolder } from './support/stores.mjs';
import { jsonLines } from './support/transcripts.mjs';
import { eventually, hitsOf, WORDS_ONLY, World } from './support/world.mjs';
import { writeDuring } from './support/writers.mjs';

function twoProjects(t) {
  const world = new World(t, WORDS_ONLY);
  const blog = { cwd: world.repo('blog') };
  return { world, blog, post: world.save('Posts are drafts', [], blog) };
}

test('a memory moves with its id and history, and can move back', (t) => {
  const { world, blog } = twoProjects(t);
  const id = world.save('Money is dollars', ['--tags', 'pay']);
  world.ok(['edit', id, '--content', 'Money is cents']);
  assert.match(world.ok(['move', id, 'blog']), /is now in project blog/);
  assert.deepEqual([world.listed(), hitsOf(world.ok(['recall', 'cents']))], [[], []]);
  assert.deepEqual(hitsOf(world.ok(['recall', 'cents'], blog)), [id]);
  assert.match(world.ok(['history', id], blog), /-Money is dollars/);
  assert.match(world.ok(['move', id, 'blog'], blog), /is already in/);
  world.ok(['move', id, 'shop'], blog);
  assert.deepEqual([world.memory(id).content, world.memory(id).tags], ['Money is cents', ['pay']]);
  assert.equal(world.listed([], blog).length, 1);
});

test('a move to an unknown project, or to global memory without the grant, changes nothing', (t) => {
  const { world } = twoProjects(t);
  const id = world.save('Money is cents');
  assert.match(world.fails(1, ['move', id, 'blgo']), /blgo/);
  assert.match(world.fails(1, ['move', id, 'global']), /allow-global/);
  assert.equal(world.memory(id).revision, 1);
  world.ok(['init', '--allow-global']);
  world.ok(['move', id, 'global']);
  assert.equal(world.memory(id).scope, 'global');
});

for (const [way, choose] of [
  ['its id', (id) => [id]],
  ['its text', () => ['--matching', 'zqxvalpha']],
  ['its project', () => ['--project', 'blog']],
]) {
  test(`erasing a moved memory by ${way} reaches what the move left behind`, (t) => {
    const { world, blog } = twoProjects(t);
    const id = world.save('The zqxvalpha vault', ['--tags', 'zqxvtag']);
    const kept = world.save('Money is cents');
    world.ok(['edit', id, '--content', 'The zqxvbravo vault']);
    world.ok(['move', id, 'blog']);
    world.ok(['erase', ...choose(id), '--force'], blog);
    assert.deepEqual(filesHolding(dataFolder(world), 'zqxv'), []);
    assert.deepEqual(world.listed(), [kept]);
  });
}

test('activity and history cover one project, or with --all-projects every one', (t) => {
  const { world, post } = twoProjects(t);
  const id = world.save('Money is cents');
  const saved = (...flags) =>
    world.json(['activity', ...flags]).calls.flatMap(({ operation, ids }) => (operation === 'remember' ? ids : []));
  assert.deepEqual([saved(), saved('--all-projects')], [[id], [id, post]]);
  const changed = (...flags) => world.json(['history', ...flags]).changes.map(({ memory }) => memory.project);
  assert.deepEqual([changed(), changed('--all-projects')], [['shop'], ['shop', 'blog']]);
  assert.deepEqual(changed('--all-projects', '--limit', '1'), ['shop']);
  assert.match(world.ok(['history', '--all-projects']), /Money is cents\n.*\n.*Posts are drafts \(project blog\)/);
});

test('usage sums the calls of every project by time, tool and client', async (t) => {
  const { world } = twoProjects(t);
  const agent = await world.serve({ client: 'night-agent' });
  await agent.save('Money is cents');
  await agent.call('recall', { query: 'money' });
  await agent.call('recall', { query: 'zebra' });
  await agent.refused('forget', { id: 'm_000000000000' });
  await agent.close();
  const http = await HttpServer.start(world);
  const { periods, tools, clients } = await http.run('usage', { since: '1d' });
  const sum = (kind) => periods.reduce((total, period) => total + period[kind], 0);
  assert.deepEqual([sum('writes'), sum('recalls')], [2, 2]);
  const byTool = Object.fromEntries(tools.map(({ tool, ...counts }) => [tool, counts]));
  assert.deepEqual(byTool.recall, { calls: 2, failed: 0, with_hits: 1 });
  assert.equal(byTool.forget.failed, 1);
  assert.equal(clients.find(({ client }) => client === 'night-agent').calls, 4);
  assert.deepEqual((await http.run('usage', { since: '2099-01-01' })).tools, []);
});

test('a token for one project sees and reaches no other', async (t) => {
  const { world, blog, post } = twoProjects(t);
  const id = world.save('Money is cents');
  const token = addToken(world, 'laptop', '--project', 'shop');
  const http = await HttpServer.start(world);
  const ask = (operation, args) => http.post(`/v1/operations/${operation}`, args, { token });
  for (const operation of ['history', 'activity']) {
    assert.ok(!(await ask(operation, { all_projects: true })).text.includes(post), operation);
  }
  assert.notEqual((await ask('move_memory', { id, to: 'blog', project: 'shop' })).status, 200);
  assert.deepEqual(world.listed([], blog), [post]);
});

test('a read of every project leaves out one that blocks it', async (t) => {
  const { world, blog, post } = twoProjects(t);
  const id = world.save('Money is cents');
  world.ok(['config', 'set', 'permissions.read', 'block', '--project', '.'], blog);
  const token = addToken(world, 'laptop');
  const http = await HttpServer.start(world);
  for (const operation of ['history', 'graph']) {
    const { text } = await http.post(`/v1/operations/${operation}`, { all_projects: true }, { token });
    assert.deepEqual([text.includes(id), text.includes(post)], [true, false], operation);
  }
});

test('a history of all projects is not held to the usual limit on open files', (t) => {
  const world = new World(t, WORDS_ONLY);
  const ids = Array.from({ length: 12 }, (_, number) => world.save('A fact', [], { cwd: world.repo(`p${number}`) }));
  const through = (command) => ['sh', ['-c', 'ulimit -Sn 32 && exec "$@"', 'sh', ...command]];
  const { changes } = world.json(['history', '--all-projects'], { through });
  assert.deepEqual(changes.map(({ memory }) => memory.id).sort(), ids.sort());
});

test("a token's undo keeps to the rules of each project that it reaches", async (t) => {
  const { world, blog, post } = twoProjects(t);
  world.save('Money is cents');
  const token = addToken(world, 'laptop');
  const http = await HttpServer.start(world);
  const [{ change }] = world.json(['history'], blog).changes;
  const undo = () => http.post('/v1/operations/undo', { change, project: 'shop' }, { token });
  world.ok(['config', 'set', 'permissions.forget', 'block', '--project', '.'], blog);
  assert.match((await undo()).text, /the rules of its project/);
  assert.deepEqual(world.listed([], blog), [post]);
  world.ok(['config', 'set', 'permissions.forget', 'allow', '--project', '.'], blog);
  await undo();
  assert.deepEqual(world.listed([], blog), []);
});

test('the counts of a project at rest follow its saves, its proposals and its expiries', async (t) => {
  const { world, blog } = twoProjects(t);
  const file = world.storeFile(blog.cwd);
  let age = 1000;
  const counts = () => {
    const then = Date.now() / 1000 - age--;
    fs.utimesSync(file, then, then);
    return [1, 2].map(() => world.json(['projects']).projects.find(({ name }) => name === 'blog').memories);
  };
  assert.deepEqual(counts(), [1, 1]);
  world.save('Posts have tags', [], blog);
  assert.deepEqual(counts(), [2, 2]);

  const agent = await world.serve(blog);
  await agent.call('update_persona', { name: 'STYLE.md', content: 'Be brief', scope: 'project' });
  await agent.kill();
  assert.equal(world.json(['review', 'list']).proposals.length, 1);

  world.save('The banner is up', ['--expires-at', new Date(Date.now() + 5000).toISOString()], blog);
  counts();
  await eventually(() => world.json(['projects']).projects.some((one) => one.name === 'blog' && one.memories === 2));
});

test('a large import is one change, with its own count, whatever was saved in its midst', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const agent = await world.serve();
  await agent.save('Before');
  const records = Array.from({ length: 6000 }, (_, n) => ({ content: `Imported note ${n}` }));
  const file = world.write('notes.jsonl', jsonLines(records));
  const logs = await writeDuring(world, [{ cwd: 'shop' }], ['import', file, '--no-vectors'], { cwd: 'shop' });
  const { changes } = world.json(['history', '--limit', '10000']);
  assert.deepEqual(
    changes.map(({ memories }) => memories).toSorted((a, b) => b - a),
    [6000, ...Array(logs[0].saved.length + 1).fill(1)],
  );
});

test('a short history of all projects is the start of a long one', (t) => {
  const { world, blog } = twoProjects(t);
  const places = [{}, blog, { cwd: world.repo('wiki') }, { cwd: world.repo('docs') }];
  for (const [n, at] of [0, 2, 3, 1, 1, 2, 0, 0, 3].entries()) world.save(`Note ${n}`, [], places[at]);
  const history = (limit) => world.json(['history', '--all-projects', '--limit', `${limit}`]).changes;
  const all = history(100);
  assert.equal(all.length, 10);
  for (const limit of [1, 2, 3, 4]) assert.deepEqual(history(limit), all.slice(0, limit));
});
