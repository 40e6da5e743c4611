// A connected client whose server cannot be reached.
import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { connect, HttpServer, OWNER, sharing } from './support/http.mjs';
import { BINARY, hitsOf, idOf } from './support/world.mjs';

const holds = (world, text) => spawnSync('grep', ['-rqa', text, world.home]).status === 0;

test('a read fails and says so, and a save is queued, redacted and sent on the next contact', async (t) => {
  const { host, server, machine } = await sharing(t);
  const desk = machine('desk');
  const old = desk.save('The queue is in Redis');
  const agent = await desk.serve();
  await agent.call('recall', { query: 'queue' });
  await server.kill();

  assert.match(await agent.refused('recall', { query: 'queue' }), /cannot be reached.*Nothing was read/);
  assert.match(desk.fails(1, ['list']), /cannot be reached/);
  assert.match(desk.fails(1, ['forget', old]), /cannot be reached.*not confirmed/);
  assert.match(await agent.refused('remember', { content: 'x', title: 'x'.repeat(301) }), /300/);
  const password = 'Zq7mKp2vXw9tLr4s';
  const content = `The queue moved to postgres://app:${password}@db.internal/jobs`;
  const reply = await agent.call('remember', { content, supersedes: old, tags: ['infra'], expires_at: '30d' });
  assert.match(reply, /^Queued \[m_.*not yet shared.*Redacted 1/s);
  await agent.kill();
  assert.equal(holds(desk, password), false);
  assert.match(desk.run(['connect']).stdout, /cannot be reached.*outbox: 1 memory waits/s);

  await HttpServer.start(host, { port: server.port });
  const later = await (await desk.serve()).call('recall', { query: 'queue' });
  assert.deepEqual(hitsOf(later), [idOf(reply)]);
  assert.match(later, /1 queued memory is now shared/);
  const { tags, supersedes, expires_at } = desk.memory(idOf(reply));
  assert.deepEqual([tags, supersedes, Boolean(expires_at)], [['infra'], [old], true]);
  assert.doesNotMatch(desk.ok(['connect']), /outbox/);
});

test('a save whose answer was lost is not made twice, even after it was edited', async (t) => {
  const { host, server, machine } = await sharing(t);
  let losesAnswers = false;
  const link = net.createServer((near) => {
    const far = net.connect(server.port, '127.0.0.1');
    near.on('error', () => {}).pipe(far);
    far.on('data', (bytes) => (losesAnswers ? near.destroy() : near.write(bytes)));
  });
  await once(link.listen(0, '127.0.0.1'), 'listening');
  t.after(() => link.close());
  const desk = machine('desk');
  const run = async (...args) => (await promisify(execFile)(BINARY, args, { cwd: desk.project, env: desk.env })).stdout;
  await run('connect', `127.0.0.1:${link.address().port}`, '--token', OWNER);

  losesAnswers = true;
  const reply = await run('remember', 'Deploys are on Fridays');
  assert.match(reply, /^Queued/);
  losesAnswers = false;
  const onServer = ['--project', 'example.com/acme/shop'];
  host.ok(['edit', idOf(reply), '--content', 'Deploys are on Mondays', ...onServer]);
  for (const listed of await Promise.all([run('list'), run('list'), run('list')])) {
    assert.deepEqual(hitsOf(listed), [idOf(reply)]);
  }
  assert.equal(host.json(['show', idOf(reply), ...onServer]).memories[0].revision, 2);
});

test('a server that hangs fails a read, and hooks skip it afterwards', async (t) => {
  const { server, machine } = await sharing(t);
  const desk = machine('desk');
  const id = desk.save('The queue is in Redis');
  const hook = () => desk.run(['hook', 'session-start'], { input: '{}' });
  server.process.kill('SIGSTOP');
  assert.match(desk.fails(1, ['recall', 'queue']), /cannot be reached: it does not answer/);
  server.process.kill('SIGCONT');
  const skipped = hook();
  assert.deepEqual([skipped.status, skipped.stdout], [0, '']);
  assert.match(skipped.stderr, /failed a moment ago/);
  assert.deepEqual(desk.listed(), [id]);
  assert.deepEqual(hitsOf(hook().stdout), [id]);
});

test('what the server refuses is kept and reported, and holds up nothing else', async (t) => {
  const { host, server, machine } = await sharing(t);
  const desk = machine('desk');
  await server.kill();
  const refused = desk.save('It replaces nothing', ['--supersedes', 'm_000000000000']);
  const taken = desk.save('It stands alone');
  await HttpServer.start(host, { port: server.port });
  const { stdout, stderr } = desk.run(['list']);
  assert.deepEqual(hitsOf(stdout), [taken]);
  assert.match(stderr, /1 queued memory is now shared.*refused 1 queued memory/s);
  assert.match(
    desk.ok(['doctor']),
    new RegExp(`warning +outbox: .* refused ${refused}: there is no memory.*It replaces nothing`),
  );
  assert.match(desk.ok(['erase', refused, '--force']), /1 queued memory/);
});

test('what was queued for an old address goes to a new one only when that is asked for', async (t) => {
  const { host, server, machine } = await sharing(t);
  const desk = machine('desk');
  const moved = await HttpServer.start(host);
  await server.kill();
  const id = desk.save('Saved during the move');
  assert.match(connect(desk, moved, OWNER), /1 memory that was queued for another address/);
  assert.deepEqual(desk.listed(), []);
  connect(desk, moved, OWNER, '--upload');
  assert.deepEqual(desk.listed(), [id]);
});

test('erase reaches the outbox, the server and the copies from before connecting', async (t) => {
  const { host, server, machine } = await sharing(t);
  const desk = machine('desk', { connects: false });
  const uploaded = desk.save('The walrus was here before');
  connect(desk, server, OWNER, '--upload');
  await server.kill();
  const queued = desk.save('The narwhal is queued');
  desk.save('The beluga is queued too');
  desk.save('The manatee is queued under a name', ['--project', 'elsewhere']);
  desk.save('The dugong is queued until the end');
  for (const [args, word] of [
    [['--matching', 'beluga'], 'beluga'],
    [['--project', 'elsewhere'], 'manatee'],
  ]) {
    assert.ok(holds(desk, word));
    assert.match(
      desk.fails(1, ['erase', ...args, '--force']),
      /erased this machine's copies, but nothing on the server/,
    );
    assert.equal(holds(desk, word), false);
  }

  await HttpServer.start(host, { port: server.port });
  assert.match(desk.ok(['erase', uploaded, queued, '--force']), /^Erased 1 memory.* 1 queued memory/);
  desk.ok(['connect', '--off']);
  desk.ok(['erase', '--project', 'shop', '--force']);
  for (const word of ['walrus', 'narwhal', 'dugong'])
    assert.deepEqual([holds(desk, word), holds(host, word)], [false, false], word);
});
