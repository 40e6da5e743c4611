// Keeps every thread of `serve-http` and of `lumen ui` busy at once, for ThreadSanitizer to watch.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Dashboard } from '../e2e/support/browser.mjs';
import { addToken, HttpServer, OWNER } from '../e2e/support/http.mjs';
import { eventually, idOf, World } from '../e2e/support/world.mjs';

const ROUNDS = 8;
const project = 'shop';
const SEVERAL_PASSAGES = 'Each step of the build compiles a module and links it. '.repeat(20);

/** Calls `action` with the number of each round, one after another. */
async function repeat(action) {
  for (let round = 0; round < ROUNDS; round++) await action(round);
}

test("the dashboard's feed follows a server that many clients use", async (t) => {
  const world = new World(t);
  world.save('Money is cents');
  const laptop = addToken(world, 'laptop');
  const server = await HttpServer.start(world);
  const dashboard = await Dashboard.start(world);
  const page = Object.assign(new HttpServer(), { url: dashboard.url });
  const fromPage = (operation, args = {}) => page.run(operation, args, { token: dashboard.key });
  const saved = [];

  const overRest = (token) =>
    repeat(async (round) => {
      const content = `Client ${token.slice(0, 5)} retries ${round} times. ${round % 4 === 0 ? SEVERAL_PASSAGES : ''}`;
      saved.push((await server.run('remember', { project, content }, { token })).id);
      await server.run('recall', { project, query: 'how often to try again' }, { token });
    });
  const overMcp = repeat(async (round) => {
    saved.push(idOf((await server.tool('remember', { project, content: `Queue ${round} is in Redis` })).text));
    assert.ok((await server.mcp('tools/list')).json.result);
  });
  const withWrongToken = repeat(async () => assert.equal((await server.get('/v1/list', { token: 'x' })).status, 401));
  const browsing = repeat(async (round) => {
    await Promise.all(['projects', 'status', 'review_list', 'usage'].map((operation) => fromPage(operation)));
    await Promise.all([
      fromPage('graph', { all_projects: true }),
      fromPage('remember', { project, content: `Typed in round ${round}` }),
      fromPage('recall', { project, query: 'queue' }),
    ]);
    const setting = { key: 'briefTokens', value: String(500 + round) };
    const answers = await Promise.all(
      ['config', 'config-set', 'clients'].map((call) => page.post(`/ui/${call}`, setting, { token: dashboard.key })),
    );
    for (const answer of answers) assert.equal(answer.status, 200, answer.text);
  });
  const writing = Promise.all([overRest(OWNER), overRest(laptop), overMcp, withWrongToken, browsing]);

  const followFeed = async () => {
    const seen = new Set();
    let after = 0;
    await eventually(async () => {
      const { calls, last } = await fromPage('activity', {
        all_projects: true,
        with_memories: true,
        limit: 200,
        after,
      });
      after = last;
      for (const call of calls) for (const id of call.ids) seen.add(id);
      return saved.length === 3 * ROUNDS && saved.every((id) => seen.has(id));
    });
  };
  await Promise.all([writing, followFeed(), followFeed()]);
  await eventually(async () => (await fromPage('status', { project })).project_counts.pending_vectors === 0);
  assert.equal(await server.kill('SIGTERM'), 0);
  await dashboard.stop();
  assert.deepEqual(await dashboard.ended, [0, null]);
});
