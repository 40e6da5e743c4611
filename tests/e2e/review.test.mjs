import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import test from 'node:test';
import { filesHolding } from './support/bytes.mjs';
import { addToken, HttpServer } from './support/http.mjs';
import { BINARY, hitsOf, ID, idOf, WORDS_ONLY, World } from './support/world.mjs';

const proposalOf = (reply) => reply.match(/q_[0-9a-z]{12}/)[0];
const waiting = (world) => world.json(['review', 'list']).proposals;

/** A world in which every change by an agent needs review, with a server and one memory. */
async function asking(t, options) {
  const world = new World(t, WORDS_ONLY);
  const id = world.save('Uploads are limited to 10 MB', ['--tag', 'api']);
  world.ok(['config', 'set', 'permissions.write', 'ask']);
  const server = await world.serve({ client: 'some-agent', ...options?.(world) });
  const propose = async (tool, args) => proposalOf(await server.call(tool, args));
  return { world, server, id, propose };
}

test('a proposal leaves recall untouched until a person approves it', async (t) => {
  const { world, server, id } = await asking(t, (made) => ({ cwd: made.folder('shop/packages/api') }));
  const note = { content: 'Uploads are limited to 50 MB', category: 'decision', expires_at: '2099-01-01' };
  const reply = await server.call('remember', note);
  const proposal = proposalOf(reply);
  assert.match(reply, /^Nothing has changed yet.*\n.*lumen review/);
  assert.doesNotMatch(reply, ID);
  assert.match(await server.call('remember', note), new RegExp(`already waits .* ${proposal}`));
  assert.deepEqual(hitsOf(await server.call('recall', { query: 'uploads 50' })), [id]);
  assert.match(await server.call('lumen_activate'), /\n1 proposed change waits /);
  assert.match(world.ok(['status']), /^Review +1 change waits/m);
  assert.match(world.ok(['review']), /remember by some-agent .* project shop\n.*add.*\+Uploads are limited to 50 MB/s);

  const approved = world.ok(['review', 'approve', proposal.slice(0, 6)]);
  assert.match(approved, new RegExp(`^Approved ${proposal}. Saved .*\nconflict \\[${id}\\]`));
  const saved = world.memory(idOf(approved));
  assert.deepEqual(
    [saved.category, saved.folder, saved.expires_at.slice(0, 10)],
    ['decision', 'packages/api', '2099-01-01'],
  );
  assert.deepEqual([saved.history[0].client, saved.history[0].door], ['some-agent', 'review']);
  assert.ok(hitsOf(await server.call('recall', { query: 'uploads 50' })).includes(saved.id));
  assert.doesNotMatch(await server.call('lumen_activate'), /waits/);
  assert.match(world.fails(1, ['review', 'approve', proposal]), /no proposal/);
});

test('each kind of change shows as a diff, and does on approval what the diff says', async (t) => {
  const { world, id, propose } = await asking(t);
  const approve = async (tool, args, diff) => {
    const before = world.memory(id);
    const proposal = await propose(tool, args);
    assert.deepEqual(world.memory(id), before);
    assert.match(world.ok(['review', 'show', proposal]), diff);
    return world.ok(['review', 'approve', proposal]);
  };
  await approve('update_memory', { id, old_text: '10', new_text: '20' }, /-Uploads .* 10 MB\n +\+Uploads .* 20 MB/);
  assert.equal(world.memory(id).title, 'Uploads are limited to 20 MB');
  await approve('update_memory', { id, append: 'Set in nginx.', importance: 5 }, /\+importance: 5.*\+Set in nginx/s);
  await approve('update_memory', { id, scope: 'global' }, /move m_.*-scope: project\n +\+scope: global/s);
  assert.deepEqual(world.listed(['--global']), [id]);
  await approve('update_memory', { id, scope: 'project' }, /\+scope: project/);
  assert.equal(world.memory(id).content, 'Uploads are limited to 20 MB\nSet in nginx.');
  const next = idOf(await approve('remember', { content: 'No upload limit', supersedes: id }, /by: the new memory/));
  assert.equal(world.memory(id).superseded_by, next);
  await approve('forget', { id: next }, /\+state: trashed/);
  assert.deepEqual(world.listed(), []);
  world.write('shop/package.json', '{"name": "shop", "scripts": {"test": "jest"}}');
  const scan = await propose('init_project', {});
  fs.rmSync(world.path('shop/package.json'));
  assert.match(world.ok(['review', 'approve', scan]), /Scanned project shop.*npm/s);
  assert.deepEqual(waiting(world), []);
});

test('a proposal whose base has changed is refused, and can be rejected', async (t) => {
  const { world, id, propose } = await asking(t);
  const proposals = [
    await propose('update_memory', { id, append: 'Set in nginx.' }),
    await propose('forget', { id }),
    await propose('remember', { content: 'No upload limit', supersedes: id }),
  ];
  const retagging = await propose('remember', { content: 'Logs are JSON', tags: ['agent'] });
  const same = await propose('remember', { content: 'Logs are JSON' });
  world.ok(['edit', id, '--content', 'Uploads are limited to 25 MB']);
  const logs = world.save('Logs are JSON');
  assert.deepEqual(
    waiting(world).map(({ stale }) => stale !== null),
    [true, true, true, false, false],
  );
  for (const proposal of proposals) {
    assert.match(world.fails(1, ['review', 'approve', proposal]), /out of date: .* revision 1 and is now at 2/);
  }
  assert.match(world.fails(1, ['review', 'approve', retagging]), /would now change .* not what was reviewed/);
  assert.match(world.ok(['review', 'approve', same]), /Already saved/);
  const partly = world.run(['review', 'reject', 'q_none', ...proposals, retagging]);
  assert.deepEqual([partly.status, partly.stdout.match(/Rejected/g).length], [1, 4]);
  assert.deepEqual(waiting(world), []);
  assert.deepEqual([world.listed(), world.memory(id).revision, world.memory(logs).tags], [[logs, id], 2, []]);
});

test('of several approvals at once, one is applied', async (t) => {
  const { world, id, propose } = await asking(t);
  const rivals = [
    await propose('update_memory', { id, append: 'A' }),
    await propose('update_memory', { id, append: 'B' }),
  ];
  const approve = (proposal) =>
    new Promise((resolve) => {
      execFile(BINARY, ['review', 'approve', proposal], { env: world.env, cwd: world.home }, (error) =>
        resolve(!error),
      );
    });
  const succeeded = await Promise.all([...rivals, ...rivals, ...rivals].map(approve));
  assert.equal(succeeded.filter(Boolean).length, 1);
  assert.deepEqual([world.memory(id).revision, waiting(world).length], [2, 1]);
});

test('no tool can approve, and what is invalid or changes nothing is not queued', async (t) => {
  const { world, server, id, propose } = await asking(t);
  assert.match(await server.refused('forget', { id: 'm_000000000000' }), /no memory/);
  assert.match(await server.refused('update_memory', { id, old_text: 'absent', new_text: 'x' }), /does not hold/);
  assert.match(await server.call('remember', { content: 'Uploads are limited to 10 MB' }), /Already saved/);
  const proposal = await propose('forget', { id });
  for (const name of ['review_approve', 'review_reject', 'review_list']) {
    assert.match(
      (await server.request('tools/call', { name, arguments: { id: proposal } })).error.message,
      /unknown tool/,
    );
  }
  assert.equal(waiting(world).length, 1);
});

test('a proposal for global memory needs no grant, and the queue covers every project', async (t) => {
  const { world, propose } = await asking(t);
  const blog = await world.serve({ cwd: world.repo('blog') });
  const inBlog = proposalOf(await blog.call('remember', { content: 'Posts are in Markdown' }));
  const global = await propose('remember', { content: 'I prefer tabs', scope: 'global' });
  const ids = (...args) => world.json(['review', 'list', ...args], { cwd: world.home }).proposals.map(({ id }) => id);
  assert.deepEqual([ids(), ids('--project', 'shop'), ids('--project', 'blog')], [[inBlog, global], [global], [inBlog]]);
  assert.match(await blog.call('lumen_activate'), /\n1 proposed change waits/);

  world.ok(['config', 'set', 'paused', 'true', '--project', 'blog']);
  assert.match(world.fails(1, ['review', 'approve', inBlog]), /paused for project blog/);
  world.ok(['config', 'unset', 'paused', '--project', 'blog']);
  world.ok(['projects', 'merge', 'blog', 'shop']);
  const approved = world.ok(['review', 'approve', global, inBlog], { cwd: world.home });
  assert.match(approved, /to global memory: I prefer tabs\n.*to project shop: Posts are in Markdown\n$/);
});

test('a proposal is redacted before it is stored, also a secret that only the text around it reveals', async (t) => {
  const { world, server } = await asking(t);
  const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
  const id = world.save('Staging is at postgres://app@db.internal/shop');
  const replies = [
    await server.call('remember', { content: `CI uses ${token}`, title: token, tags: [token], source: token }),
    await server.call('update_memory', { id, old_text: 'app', new_text: 'app:Tr0ub4dor-horse' }),
  ];
  for (const reply of replies) assert.match(reply, /\nRedacted 1 value/);
  assert.deepEqual(filesHolding(world.json(['status']).data_dir, 'a1B2c3D4e5F6', 'Tr0ub4dor'), []);
  world.ok(['review', 'approve', ...replies.map(proposalOf)]);
  assert.match(world.memory(id).content, /app:.*redacted.*@db/i);
});

test('a proposal cannot drive the terminal of whoever reviews it', async (t) => {
  const { world, propose } = await asking(t);
  await propose('remember', {
    content: 'Harmful\r\u001b[2KHarmless\nq_000000000000  forget',
    title: '\u001b[8mHidden',
  });
  const listed = world.ok(['review', 'list']);
  assert.ok(!listed.includes('\u001b') && !listed.includes('\r'));
  assert.equal(listed.match(/^q_/gm).length, 1);
});

test('the queue is bounded, and a long diff says what it leaves out', async (t) => {
  const { world, server, propose } = await asking(t);
  const content = Array.from({ length: 100 }, (_, n) => `Step ${n}`).join('\n');
  const long = await propose('remember', { content });
  assert.match(world.ok(['review', 'list']), new RegExp(`Not shown: \\d+ more lines. 'lumen review show ${long}'`));
  assert.match(world.ok(['review', 'show', long]), /\+Step 99\n/);
  await Promise.all(Array.from({ length: 499 }, (_, n) => propose('remember', { content: `Note ${n}` })));
  assert.match(await server.refused('remember', { content: 'One more' }), /500 changes wait/);
  assert.equal(await propose('remember', { content }), long);
});

test('the rules bind tokens on every route, and only an owner decides', async (t) => {
  const { world, id } = await asking(t);
  world.ok(['config', 'set', 'permissions.forget', 'block']);
  const laptop = { token: addToken(world, 'laptop') };
  const http = await HttpServer.start(world);
  const note = (content) => ({ project: 'shop', category: 'note', title: content, content });
  const proposals = [];
  for (const [who, options] of Object.entries({ laptop, owner: {} })) {
    const rest = await http.post('/v1/remember', note(`By REST, from ${who}`), options);
    assert.equal(rest.status, 202);
    proposals.push(
      rest.json.memory.id,
      (await http.run('remember', note(`By operation, from ${who}`), options)).proposed.id,
      proposalOf((await http.tool('remember', note(`By MCP, from ${who}`), options)).text),
    );
    assert.match((await http.post('/v1/operations/forget', { id, project: 'shop' }, options)).text, /is blocked/);
    const { tools } = (await http.mcp('tools/list', {}, options)).json.result;
    assert.ok(tools.length > 0 && !tools.some(({ name }) => name === 'forget'));
  }
  for (const operation of ['review_approve', 'review_reject']) {
    assert.equal((await http.post(`/v1/operations/${operation}`, { id: proposals[0] }, laptop)).status, 403);
    assert.match((await http.mcp('tools/call', { name: operation, arguments: {} })).text, /unknown tool/);
  }
  assert.deepEqual(world.listed(), [id]);
  assert.equal((await http.run('review_list', {})).proposals.length, proposals.length);
  const { result } = await http.run('review_approve', { id: proposals[0] });
  assert.equal(world.memory(result.id).history[0].client, 'token/laptop');
});
