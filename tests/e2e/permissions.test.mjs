import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { filesHolding } from './support/bytes.mjs';
import { hitsOf, WORDS_ONLY, World } from './support/world.mjs';

const CONFIG = '.config/lumen/config.json';
const HERE = ['--project', '.'];

const toolsOf = async (server) => (await server.request('tools/list')).result.tools.map(({ name }) => name);
const hook = (world, event) => world.run(['hook', event], { input: '{"prompt": "Where are invoices queued?"}' });

test('a blocked tool is hidden and refused at once, and the person is not bound', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const server = await world.serve();
  const id = await server.save('Invoices are queued in Redis');
  const all = await toolsOf(server);
  world.ok(['config', 'set', 'permissions.forget', 'block']);
  assert.deepEqual(
    await toolsOf(server),
    all.filter((name) => name !== 'forget'),
  );
  assert.match(await server.refused('forget', { id }), /blocked by permissions\.forget in the user's config$/);
  assert.deepEqual(world.listed(), [id]);
  world.ok(['forget', id]);
  world.ok(['config', 'unset', 'permissions.forget']);
  assert.deepEqual(await toolsOf(server), all);
  assert.deepEqual(JSON.parse(world.read(CONFIG)), {});
});

test("a project's rule wins over the user's, a tool's over its group's, and a repository only tightens", async (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = world.save('Invoices are queued in Redis');
  const { project_id: project } = world.json(['status']);
  const server = await world.serve();
  const order = [undefined, 'allow', 'ask', 'block'];
  let seed = 7;
  const pick = () => {
    seed = (seed * 48271) % 2147483647;
    return order[Math.max(0, (seed % 6) - 2)];
  };
  for (let round = 0; round < 60; round++) {
    const [user, own, file] = [0, 1, 2].map(() => ({ write: pick(), update_memory: pick() }));
    world.write(CONFIG, JSON.stringify({ permissions: user, projects: { [project]: { permissions: own } } }));
    fs.utimesSync(world.path(CONFIG), round, round);
    world.write('shop/.lumen.json', JSON.stringify({ permissions: file }));
    fs.utimesSync(world.path('shop/.lumen.json'), round, round);
    const chosen = own.update_memory ?? own.write ?? user.update_memory ?? user.write ?? 'allow';
    const expected = order[Math.max(order.indexOf(chosen), order.indexOf(file.update_memory ?? file.write))];
    const call = { name: 'update_memory', arguments: { id, source: `round ${round}` } };
    const { result } = await server.request('tools/call', call);
    const outcome = result.isError ? 'block' : result.content[0].text.startsWith('Updated') ? 'allow' : 'ask';
    assert.equal(outcome, expected, JSON.stringify({ user, own, file }));
    assert.equal((await toolsOf(server)).includes('update_memory'), expected !== 'block');
  }
});

test('a read-only server offers no tool that writes, whatever the config allows', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = world.save('Invoices are queued in Redis');
  world.ok(['config', 'set', 'permissions.write', 'allow', ...HERE]);
  const { tools } = (await (await world.serve()).request('tools/list')).result;
  const server = world.start({ args: ['--read-only'] });
  assert.doesNotMatch((await server.initialize()).instructions, /remember/);
  assert.deepEqual(
    await toolsOf(server),
    tools.filter((tool) => tool.annotations.readOnlyHint).map(({ name }) => name),
  );
  assert.match(await server.refused('remember', { content: 'New' }), /read-only/);
  assert.match(await server.refused('forget', { id }), /read-only/);
  assert.deepEqual(hitsOf(await server.call('recall', { query: 'invoices' })), [id]);
  assert.deepEqual(world.listed(), [id]);
});

test('no tool does the work of one that is blocked', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const manifest = (scripts) => world.write('shop/package.json', JSON.stringify({ name: 'shop', scripts }));
  manifest({ test: 'jest' });
  const server = await world.serve();
  const content = 'Invoices are queued in Redis';
  const id = await server.save(content);
  const everything = () => world.json(['list', '--limit', '100']).memories.map((one) => [one.id, one.revision]);
  const isStopped = async (blocked, tool, args) => {
    const before = everything();
    world.ok(['config', 'set', `permissions.${blocked}`, 'block']);
    assert.match(await server.refused(tool, args), new RegExp(`the work of ${blocked}, which is blocked`));
    world.ok(['config', 'set', `permissions.${blocked}`, 'ask']);
    assert.match(await server.call(tool, args), new RegExp(`review as q_.* by permissions.${blocked} `));
    world.ok(['config', 'unset', `permissions.${blocked}`]);
    assert.deepEqual(everything(), before);
  };
  await isStopped('supersede_memory', 'remember', { content: 'Invoices are queued in SQS', supersedes: id });
  await isStopped('update_memory', 'remember', { content, tags: ['billing'] });
  await isStopped('update_memory', 'remember', { content, expires_at: '30d' });
  await isStopped('forget', 'remember', { content, expires_at: '2020-01-01' });
  await isStopped('forget', 'update_memory', { id, expires_at: '1min' });
  await isStopped('remember', 'init_project', {});
  await server.call('init_project');
  manifest({ test: 'vitest' });
  await isStopped('update_memory', 'init_project', {});
  fs.rmSync(world.path('shop/package.json'));
  await isStopped('forget', 'init_project', {});

  world.ok(['config', 'set', 'permissions.update_memory', 'block']);
  assert.match(await server.call('remember', { content }), /Already saved/);
});

test("naming another project escapes neither project's rules", async (t) => {
  const world = new World(t, WORDS_ONLY);
  const blog = world.repo('blog');
  world.save('Posts are in Markdown', [], { cwd: blog });
  world.save('Invoices are queued in Redis');
  const inShop = await world.serve();
  const chat = await world.serve({ cwd: world.home, args: ['--default-project', 'personal'] });
  const note = { content: 'Drafts are private', project: 'blog' };

  world.ok(['config', 'set', 'permissions.remember', 'block', ...HERE]);
  world.ok(['config', 'set', 'permissions.remember', 'block', '--project', 'personal']);
  assert.match(await inShop.refused('remember', note), /for project shop/);
  assert.match(await chat.refused('remember', note), /for project personal/);
  world.ok(['config', 'unset', 'permissions.remember', ...HERE]);

  world.write('blog/.lumen.json', '{"permissions": {"write": "block", "recall": "block"}}');
  for (const project of ['blog', blog]) {
    assert.match(await inShop.refused('remember', { ...note, project }), /\.lumen\.json of project blog/);
  }
  const everywhere = { query: 'posts Markdown', all_projects: true };
  assert.deepEqual(hitsOf(await inShop.call('recall', everywhere)), []);
  fs.rmSync(world.path('blog/.lumen.json'));
  assert.equal(hitsOf(await inShop.call('recall', everywhere)).length, 1);
  world.ok(['config', 'set', 'paused', 'true', '--project', 'blog']);
  assert.deepEqual(hitsOf(await inShop.call('recall', everywhere)), []);
  assert.match(await inShop.refused('remember', note), /paused for project blog/);
});

test('what may not be read comes through no hook and no finding', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = world.save('Invoices are queued in Redis, at most 10 at a time');
  for (const event of ['session-start', 'prompt']) assert.ok(hook(world, event).stdout.includes(id));
  world.ok(['config', 'set', 'permissions.recall', 'block']);
  for (const event of ['session-start', 'prompt']) {
    const { status, stdout, stderr } = hook(world, event);
    assert.deepEqual([status, stdout, stderr], [0, '', '']);
  }
  const server = await world.serve();
  const saveWith = (count) =>
    server.call('remember', { content: `Invoices are queued in Redis, at most ${count} at a time` });
  assert.ok((await saveWith(20)).includes(id));
  world.ok(['config', 'set', 'permissions.read', 'block']);
  assert.ok(!(await saveWith(30)).includes(id));
});

test('a mistake in the rules is named, and opens nothing', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = world.save('Invoices are queued in Redis');
  const set = (...words) => world.fails(1, ['config', 'set', ...words]);
  assert.match(set('permissions.froget', 'block'), /did you mean 'forget'/);
  assert.match(set('forget', 'block'), /did you mean 'permissions.forget'/);
  assert.match(set('permissions.forget', 'deny'), /allow, ask or block/);
  assert.match(set('permissions.recall', 'ask'), /allow or block/);
  assert.match(set('permissions.review_approve', 'allow'), /no tool/);
  assert.match(set('meaning', 'off', ...HERE), /same for all projects/);
  assert.match(set('lifetime', 'soon'), /span such as/);

  const server = await world.serve();
  world.write(CONFIG, '\uFEFF{\r\n  "permissions": {"froget": "Block"}\r\n}\r\n');
  assert.match(await server.refused('forget', { id }), /config\.json: there is no tool 'froget'/);
  assert.match(world.run(['doctor']).stdout, /froget/);
  assert.match(world.ok(['status']), /Problem .*froget/);
  world.ok(['config', 'unset', 'permissions.froget']);
  world.write('shop/.lumen.json', '{"permissions": {"froget": "block"}}');
  assert.match(await server.refused('forget', { id }), /\.lumen\.json: there is no tool 'froget'/);
  fs.rmSync(world.path('shop/.lumen.json'));

  world.write(CONFIG, '{"projects": {"p_1": {"paused": "maybe"}}}');
  assert.match(await server.refused('forget', { id }), /project p_1: paused must be true or false/);
  world.ok(['config', 'unset', 'paused', '--project', 'p_1']);
  await server.call('forget', { id });
});

test("a project's settings are its own, and follow it through a move and a removal", (t) => {
  const world = new World(t, WORDS_ONLY);
  world.ok(['config', 'set', 'briefTokens', '600']);
  assert.match(world.ok(['config', 'set', 'briefTokens', '200', ...HERE]), /200 in project shop/);
  world.load(
    Array.from({ length: 40 }, (_, n) => ({ content: `Service ${n} listens on port ${8000 + n} in staging` })),
  );
  const tokens = (cwd) => world.ok(['config', 'get', 'briefTokens', ...HERE], { cwd });
  assert.deepEqual([tokens('shop'), tokens(world.repo('blog'))], ['200\n', '600\n']);
  assert.equal(world.ok(['brief']), world.ok(['brief', '--max-tokens', '200']));
  assert.match(world.ok(['config']), /settings of their own.*\np_\w+ .*shop\n$/);

  world.ok(['projects', 'remove', 'shop', '--force']);
  assert.equal(tokens('shop'), '200\n');
  world.ok(['config', 'set', 'hints', 'off', ...HERE]);
  assert.equal(Object.keys(JSON.parse(world.read(CONFIG)).projects).length, 1);
  fs.renameSync(world.project, world.path('store'));
  assert.equal(tokens('store'), '200\n');
  for (const key of ['hints', 'briefTokens']) world.ok(['config', 'unset', key, ...HERE], { cwd: 'store' });
  assert.deepEqual(JSON.parse(world.read(CONFIG)), { briefTokens: 600 });
});

test('a paused project saves and recalls nothing at any door, and says so', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = world.save('Invoices are queued in Redis');
  const server = await world.serve();
  const tools = await toolsOf(server);
  world.ok(['config', 'set', 'paused', 'true', ...HERE]);
  const paused = /Lumen is paused for project shop/;
  assert.deepEqual(await toolsOf(server), tools);
  const args = { content: 'New', query: 'invoices', id, old_id: id, new_id: id, name: 'SOUL.md' };
  for (const { name, inputSchema } of (await server.request('tools/list')).result.tools) {
    const needed = (inputSchema.required ?? (name === 'recall' ? ['query'] : [])).map((key) => [key, args[key] ?? id]);
    assert.match(await server.refused(name, Object.fromEntries(needed)), paused, name);
  }
  for (const words of [['remember', 'New'], ['recall', 'invoices'], ['brief'], ['edit', id, '--append', 'More']]) {
    assert.match(world.fails(1, words), paused);
  }
  assert.match(world.fails(1, ['import', '-'], { input: '{"content": "New"}' }), paused);
  assert.match(hook(world, 'session-start').stdout, paused);
  assert.equal(hook(world, 'prompt').stdout, '');
  assert.match(world.ok(['status']), /^Paused /m);
  assert.deepEqual(world.listed(), [id]);
  world.save('Posts are in Markdown', [], { cwd: world.repo('blog') });

  world.ok(['config', 'set', 'paused', 'false', ...HERE]);
  assert.deepEqual(hitsOf(await server.call('recall', { query: 'invoices' })), [id]);
  assert.match(world.fails(1, ['brief'], { env: { LUMEN_PAUSED: '1' } }), /LUMEN_PAUSED says so/);
  world.write('shop/.lumen.json', '{"paused": true}');
  assert.match(world.fails(1, ['brief']), /\.lumen\.json says so/);
});

test('the lifetime is for new memories that are given no expiry', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const older = world.save('Invoices are queued in Redis');
  world.ok(['config', 'set', 'lifetime', '90 days']);
  world.ok(['config', 'set', 'lifetime', '7d', ...HERE]);
  const days = (id, options) => {
    const { created_at, expires_at } = world.memory(id, options);
    return expires_at && Math.round((Date.parse(expires_at) - Date.parse(created_at)) / 86400e3);
  };
  const server = await world.serve();
  assert.match(await server.call('remember', { content: 'Staging is down' }), /expires on .* lifetime setting/);
  assert.equal(days(await server.save('Staging is down')), 7);
  assert.equal(days(await server.save('We use pnpm', { expires_at: 'never' })), null);
  assert.equal(days(world.save('The freeze ends', ['--expires-at', '30d'])), 30);
  assert.equal(await server.save('Invoices are queued in Redis'), older);
  assert.equal(days(older), null);
  const cwd = world.repo('blog');
  assert.equal(days(world.save('Posts are in Markdown', [], { cwd }), { cwd }), 90);
});

test('the activity log has the rule and no text, and status counts from it', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.write('shop/.lumen.json', '{"permissions": {"update_memory": "ask"}}');
  world.ok(['config', 'set', 'permissions.forget', 'block']);
  const server = await world.serve({ client: 'some-agent' });
  const id = await server.save('Invoices are queued in Redis');
  for (const query of ['invoices', 'queued', 'redis', 'zeppelin']) await server.call('recall', { query });
  await server.refused('forget', { id });
  await server.call('update_memory', { id, append: 'Quokkas too' });
  await server.close();

  const { calls } = world.json(['activity']);
  const logged = (name) => calls.find(({ operation }) => operation === name);
  assert.deepEqual(
    ['remember', 'forget', 'update_memory'].map(logged).map(({ client, outcome, rule }) => [client, outcome, rule]),
    [
      ['some-agent', 'ok', 'default'],
      ['some-agent', 'blocked', 'config:forget'],
      ['some-agent', 'proposed', '.lumen.json:update_memory'],
    ],
  );
  assert.ok(logged('update_memory').ids.includes(id));
  const holders = filesHolding(world.json(['status']).data_dir, 'invoices', 'zeppelin', 'quokka');
  assert.doesNotMatch(holders.join(), /activity/);
  const status = world.ok(['status']);
  assert.match(status, /^Calls .*: recall 4, forget 1 \(1 blocked\), remember 1, update_memory 1 \(1 proposed\)$/m);
  assert.match(status, /^Recall +found something in 3 of 4 searches \(75%\)$/m);
  assert.match(status, /^Rules +forget block, update_memory ask$/m);
  assert.deepEqual(world.json(['status'], { cwd: world.repo('blog') }).calls, {});
});
