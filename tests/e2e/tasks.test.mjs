import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hitsOf, idOf, WORDS_ONLY, World } from './support/world.mjs';

const NEW_YORK = { ...WORDS_ONLY, TZ: 'EST5EDT,M3.2.0,M11.1.0' };

test('overdue and due tasks lead the brief, and list --due has every one in order', async (t) => {
  const world = new World(t, NEW_YORK);
  const agent = await world.serve();
  const decision = world.save('We use pnpm', ['--category', 'decision', '--importance', '5']);
  const later = world.save('Renew the domain', ['--due', '2099-01-31', '--importance', '1']);
  const soon = await agent.save('Call the bank', { due: '2h', importance: 1 });
  const late = await agent.save('File the report', { due: '2020-05-04 09:00', importance: 1 });
  world.save('Tidy the logs some day', ['--category', 'task', '--importance', '1']);

  for (const brief of [await agent.call('lumen_activate'), world.ok(['brief'])]) {
    assert.deepEqual(hitsOf(brief).slice(0, 3), [late, soon, decision]);
    assert.ok(brief.includes(`[${late}] task (overdue since 2020-05-04 09:00): File the report`));
  }
  assert.deepEqual(world.listed(['--due']), [late, soon, later]);
  assert.deepEqual(hitsOf(await agent.call('list_memories', { sort: 'due', offset: 1 })), [soon, later]);
  assert.equal(world.json(['list', '--due']).total, 3);
  assert.match(await agent.call('recall', { query: 'renew domain' }), /due 2099-01-31\)/);
  assert.equal(world.memory(late).due_at, '2020-05-04T13:00:00.000Z');
  assert.match(world.ok(['show', late], { env: { TZ: 'JST-9' } }), /overdue since 2020-05-04 22:00/);
});

test('done retires a task, or moves a repeating one to its next date', async (t) => {
  const world = new World(t, NEW_YORK);
  const agent = await world.serve();
  const once = await agent.save('Rotate the keys', { due: 'tomorrow' });
  assert.match(await agent.call('update_memory', { id: once, done: true }), /The task is done/);
  assert.deepEqual([world.listed(), world.listed(['--state', 'done'])], [[], [once]]);
  assert.deepEqual(hitsOf(await agent.call('recall', { query: 'rotate keys' })), []);
  assert.match(world.fails(1, ['done', once]), /is done/);
  world.ok(['restore', once]);
  assert.deepEqual(world.listed(['--due']), [once]);

  // The clocks there go forward on 2099-03-08.
  const weekly = idOf(world.ok(['remember', 'Stand-up notes', '--due', '2099-03-02 09:00', '--repeat', 'weekly']));
  assert.equal(world.memory(weekly).due_at, '2099-03-02T14:00:00.000Z');
  assert.match(world.ok(['done', weekly]), /It is due 2099-03-09 09:00, weekly/);
  assert.equal(world.memory(weekly).due_at, '2099-03-09T13:00:00.000Z');
  world.ok(['undo', '--force']);
  assert.equal(world.memory(weekly).due_at, '2099-03-02T14:00:00.000Z');

  const missed = await agent.save('Water the plants', { due: '2020-01-01', repeat: 'daily' });
  await agent.call('update_memory', { id: missed, done: true });
  assert.ok(Date.parse(world.memory(missed).due_at) > Date.now());
  world.ok(['edit', missed, '--due', 'never']);
  assert.equal(world.memory(missed).due_at, undefined);
});

test('what does not make a task is refused, and done is bound by the rule for forget', async (t) => {
  const world = new World(t, NEW_YORK);
  const agent = await world.serve();
  const note = await agent.save('A note');
  for (const [tool, args, cause] of [
    ['remember', { content: 'x', due: 'next blue moon' }, /due must be a date/],
    ['remember', { content: 'x', repeat: 'daily' }, /repeat needs due/],
    ['remember', { content: 'x', due: '3d', category: 'decision' }, /only a task can be due/],
    ['update_memory', { id: note, done: true }, /only a task can be done/],
    ['update_memory', { id: note, done: true, due: '3d' }, /not both/],
  ]) {
    assert.match(await agent.refused(tool, args), cause);
  }
  world.ok(['config', 'set', 'permissions.forget', 'block']);
  assert.match(await agent.refused('update_memory', { id: note, category: 'task', done: true }), /work of forget/);
  assert.deepEqual(world.listed(), [note]);
});

test('a new repeat counts from the present due date, and a default lifetime spares reminders', (t) => {
  const world = new World(t, { ...NEW_YORK, LUMEN_LIFETIME: '7d' });
  const rent = world.save('Pay the rent', ['--due', '2099-01-15', '--repeat', 'monthly']);
  world.ok(['done', rent]);
  world.ok(['edit', rent, '--repeat', 'weekly']);
  assert.match(world.ok(['done', rent]), /due 2099-02-22, weekly/);
  assert.equal(world.memory(rent).expires_at, null);
});
