// The operations `graph` and `related`, as the dashboard calls them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { addToken, HttpServer } from './support/http.mjs';
import { WORDS_ONLY, World } from './support/world.mjs';

/** The edges of one kind, each as the ids at its two ends. */
function edgesOf(graph, kind) {
  const ends = graph.edges[kind].map((at) => graph.nodes.id[at]);
  return ends.flatMap((id, at) => (at % 2 === 0 ? [[id, ends[at + 1]]] : []));
}

const links = (graph, kind, a, b) => edgesOf(graph, kind).some((ends) => ends.includes(a) && ends.includes(b));
const sorted = (ids) => [...ids].sort();

function saveTopics(world) {
  return {
    refunds: world.save('Refunds go back to the card that paid for the order.'),
    returns: world.save('When a customer returns a purchase, reimburse the original payment method.'),
    deploys: world.save('Deploys to production are rolled out one pod at a time.'),
    releases: world.save('A release reaches the production cluster gradually, pod by pod.'),
  };
}

test('untagged memories are linked by meaning, and only where they are alike', async (t) => {
  const world = new World(t);
  const { refunds, returns, deploys, releases } = saveTopics(world);
  const http = await HttpServer.start(world);
  const graph = await http.run('graph', { project: 'shop' });
  assert.equal(edgesOf(graph, 'meaning').length, 2);
  assert.ok(links(graph, 'meaning', refunds, returns) && links(graph, 'meaning', deploys, releases));
  assert.equal(graph.pending, 0);

  const around = await http.run('graph', { all_projects: true, around: [deploys] });
  assert.deepEqual(sorted(around.nodes.id), sorted([deploys, releases]));
  const { memories } = await http.run('related', { project: 'shop', id: refunds });
  assert.deepEqual(
    memories.map(({ id, project, scope }) => [id, project, scope]),
    [[returns, 'shop', 'project']],
  );
  assert.equal(world.memory(returns).access_count, 0);

  const policy = world.save('Reimbursements always use the same payment method as the purchase.', [], { cwd: '.' });
  assert.ok(links(await http.run('graph', { all_projects: true }), 'meaning', policy, returns));
  assert.ok(links(await http.run('graph', { all_projects: true, around: [policy] }), 'meaning', policy, returns));
});

test('related goes by words when meaning is off', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const { deploys, releases } = saveTopics(world);
  const http = await HttpServer.start(world);
  const { memories } = await http.run('related', { project: 'shop', id: deploys });
  assert.deepEqual(
    memories.map(({ id }) => id),
    [releases],
  );
  assert.equal((await http.run('graph', { project: 'shop' })).pending, null);
});

test('supersession points at the successor, and the trash is left out', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const old = world.save('The cache lasts five minutes.', ['--tags', 'cache']);
  const successor = world.save('The cache lasts an hour.', ['--tags', 'cache', '--supersedes', old]);
  const trashed = world.save('The cache is warmed at night.', ['--tags', 'cache']);
  world.ok(['forget', trashed]);
  const http = await HttpServer.start(world);
  for (const around of [undefined, [old], [successor, trashed, 'm_000000000000']]) {
    const graph = await http.run('graph', { project: 'shop', around });
    assert.deepEqual(graph.nodes.id, [old, successor]);
    assert.deepEqual(graph.nodes.state, ['superseded', 'current']);
    assert.deepEqual(graph.edges, { supersession: [0, 1], meaning: [], tag: [] });
  }
});

test('a popular tag joins all that have it with fewer edges than memories', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const count = 600;
  world.load(Array.from({ length: count }, (_, at) => ({ content: `Note ${at}`, tags: [at % 2 ? 'Busy' : 'busy'] })));
  const http = await HttpServer.start(world);
  const graph = await http.run('graph', { project: 'shop' });
  const edges = edgesOf(graph, 'tag');
  assert.equal(edges.length, count - 1);
  const reached = new Set([graph.nodes.id[0]]);
  for (const id of reached) {
    for (const end of edges.filter((ends) => ends.includes(id)).flat()) reached.add(end);
  }
  assert.equal(reached.size, count);

  const latest = world.save('One more', ['--tags', 'busy']);
  const around = await http.run('graph', { project: 'shop', around: [latest] });
  assert.equal(around.nodes.id.length, 2);
  assert.ok(edgesOf(around, 'tag')[0].includes(latest));
});

test('past its limit the graph holds the latest of every store, and says how many there are', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const dated = (days) =>
    days.map((day) => ({ content: `Day ${day}`, updated_at: `2024-03-${day}`, tags: [`t${day}`] }));
  world.load(dated([10, 12, 14, 16]));
  world.load(dated([11, 13, 17]), undefined, { cwd: world.repo('relay') });
  world.load(dated([15]), undefined, { cwd: '.' });
  const http = await HttpServer.start(world);
  const titles = async (args) => sorted((await http.run('graph', args)).nodes.title);
  assert.deepEqual(await titles({ all_projects: true, limit: 4 }), ['Day 14', 'Day 15', 'Day 16', 'Day 17']);
  assert.equal((await http.run('graph', { all_projects: true, limit: 4 })).total, 8);
  assert.deepEqual(await titles({ project: 'relay', scope: 'project' }), ['Day 11', 'Day 13', 'Day 17']);
  assert.deepEqual(await titles({ all_projects: true, scope: 'global' }), ['Day 15']);
  assert.deepEqual(await titles({ all_projects: true, tags: ['t12'] }), ['Day 12']);
});

test('a token sees only its projects, and a damaged store hides no other', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const own = world.save('The shop sells lamps.');
  const relay = world.repo('relay');
  const other = world.save('The relay sells nothing.', [], { cwd: relay });
  const shared = world.save('Everyone sells something.', [], { cwd: '.' });
  const token = addToken(world, 'shop-only', '--project', 'shop');
  const http = await HttpServer.start(world);
  const graph = await http.run('graph', { all_projects: true }, { token });
  assert.deepEqual(graph.nodes.id, [own]);
  assert.doesNotMatch(JSON.stringify(graph), /relay/);
  assert.deepEqual((await http.run('graph', { all_projects: true, around: [other, shared] }, { token })).nodes.id, []);

  await http.kill('SIGTERM');
  fs.writeFileSync(world.storeFile(relay), 'This is no database. '.repeat(500));
  const rest = await (await HttpServer.start(world)).run('graph', { all_projects: true });
  assert.deepEqual(sorted(rest.nodes.id), sorted([own, shared]));
  assert.match(rest.unreadable.join(), /^project relay: /);
});
