// What each tool does, as an agent sees it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { hitsOf, idOf, WORDS_ONLY, World } from './support/world.mjs';

async function start(t) {
  const world = new World(t, WORDS_ONLY);
  return { world, server: await world.serve() };
}

test('remember keeps every field, and stamps who saved it and where', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const server = await world.serve({ cwd: world.folder('shop/packages/ui') });
  const fields = {
    title: 'Queue',
    category: 'decision',
    tags: ['db', 'Ops'],
    importance: 5,
    source: 'ADR 7',
    confidence: 0.5,
    expires_at: '2999-01-01T00:00:00.000Z',
  };
  const content = '  # Redis\r\n\n\tfor 請求書 😀  \n';
  const memory = world.memory(await server.save(content, fields));
  assert.deepEqual(memory, { ...memory, ...fields, content, folder: 'packages/ui', scope: 'project', revision: 1 });
  const [stamp] = memory.history;
  const commit = world.git('shop', 'rev-parse', 'HEAD');
  assert.deepEqual(stamp, { ...stamp, client: 'test-client', door: 'mcp', branch: 'main', commit });
});

test('arguments that arrive as strings are read, and ambiguous ones are refused by name', async (t) => {
  const { world, server } = await start(t);
  for (const tags of ['["db","ops"]', 'db, ops', ['db', ' ops ', 'DB', '']]) {
    const memory = world.memory(
      await server.save(`Tagged ${tags}`, { tags, importance: '4', title: null, source: '' }),
    );
    assert.deepEqual([memory.tags, memory.importance], [['db', 'ops'], 4]);
  }
  for (const [name, value] of [
    ['tags', '["db"'],
    ['importance', 'high'],
    ['category', 'idea'],
    ['expires_at', '6m'],
    ['expires_at', '01/02/2031'],
    ['title', { text: 'x' }],
  ]) {
    assert.match(await server.refused('remember', { content: 'x', [name]: value }), new RegExp(`${name} must be`));
  }
  assert.match(await server.refused('remember', { content: 'x', catgory: 'task' }), /did you mean 'category'/);
  assert.match(await server.call('remember', { content: 'x', mood: 'calm' }), /Ignored.*'mood'/);
  assert.equal(world.listed().length, 4);
});

test('the same text again gives its id, applies tags, expiry and supersedes, and names what it left', async (t) => {
  const { world, server } = await start(t);
  const old = await server.save('Ship on Mondays');
  const id = await server.save('Ship on Tuesdays', { tags: ['a'] });
  const again = { content: 'Ship on Tuesdays', tags: ['b'], expires_at: '2999-01-01', supersedes: old, importance: 5 };
  for (const outcome of [/are updated/, /project shop\.\n/]) {
    const reply = await server.call('remember', again);
    assert.equal(idOf(reply), id);
    assert.match(reply, outcome);
    assert.match(reply, /keeps its own importance; update_memory/);
  }
  const { tags, expires_at, supersedes, revision } = world.memory(id);
  assert.deepEqual([tags, expires_at, supersedes, revision], [['a', 'b'], '2999-01-01T23:59:59.000Z', [old], 2]);
  await server.call('forget', { id });
  assert.notEqual(await server.save('Ship on Tuesdays'), id);
});

test('update_memory changes the named fields only, and keeps each old text as a revision', async (t) => {
  const { world, server } = await start(t);
  const id = await server.save('Port 80 and port 81 are open', { tags: ['net', 'ops'], expires_at: '30d' });
  const update = async (fields) => {
    const before = world.memory(id);
    await server.call('update_memory', { id, ...fields });
    const after = world.memory(id);
    const names = ['title', 'content', 'tags', 'importance', 'category', 'expires_at'];
    return Object.fromEntries(names.filter((n) => `${before[n]}` !== `${after[n]}`).map((n) => [n, after[n]]));
  };
  assert.deepEqual(await update({ importance: 5, content: '', tags: [], title: null }), { importance: 5 });
  assert.deepEqual(await update({ remove_tags: ['NET'], expires_at: 'never' }), { tags: ['ops'], expires_at: null });
  const content = 'Port 80 and port 82 are open';
  assert.deepEqual(await update({ old_text: '81', new_text: '82' }), { title: content, content });
  assert.deepEqual(await update({ append: 'Since May.' }), { content: `${content}\nSince May.` });
  assert.match(await server.call('update_memory', { id, importance: 5 }), /nothing changed/);
  for (const [fields, cause] of [
    [{}, /nothing to change/],
    [{ old_text: 'ort 8', new_text: 'x' }, /more than once/],
    [{ old_text: 'a'.repeat(3 << 20), new_text: 'x' }, /does not hold old_text/],
    [{ old_text: 'open' }, /go together/],
  ]) {
    assert.match(await server.refused('update_memory', { id, ...fields }), cause);
  }
  assert.match(await server.call('update_memory', { id, content: 'Shut' }), /removed most of the text.*revision 5/);
  assert.match(await server.call('get_memory', { id, revision: 5 }), /old revision.*Since May\./s);
  assert.match(await server.refused('get_memory', { id, revision: 7 }), /its latest is 6/);
});

test('supersession forms no cycle, and needs a successor that recall can give', async (t) => {
  const { server } = await start(t);
  const [a, b, c, trashed] = await Promise.all(['Ant', 'Bee', 'Cat', 'Dog'].map((text) => server.save(text)));
  const expired = await server.save('Eel', { expires_at: '2020-01-01' });
  await server.call('forget', { id: trashed });
  for (const [old_id, new_id] of [
    [a, b],
    [b, c],
    [a, b],
  ])
    await server.call('supersede_memory', { old_id, new_id });
  for (const [old_id, new_id, cause] of [
    [c, a, /cycle/],
    [c, c, /itself/],
    [a, c, new RegExp(`superseded by ${b}`)],
    [c, trashed, /trash/],
    [c, expired, /has expired/],
    [c, 'm_000000000000', /no memory m_000000000000/],
  ]) {
    assert.match(await server.refused('supersede_memory', { old_id, new_id }), cause);
  }
  assert.match(await server.refused('remember', { content: 'Fox', supersedes: a }), /superseded by/);
  assert.deepEqual(hitsOf(await server.call('list_memories')), [c]);
  assert.deepEqual(hitsOf(await server.call('recall', { query: 'ant' })), [c]);
  assert.match(await server.call('get_memory', { id: b }), new RegExp(`Superseded by: ${c}\nSupersedes: ${a}`));
});

test('supersession across scopes is refused with the fix named', async (t) => {
  const { world, server } = await start(t);
  const global = world.save('Tabs everywhere', [], { cwd: world.home });
  const local = await server.save('Spaces here');
  const fix = /only one of its own scope\. Give both the scope/;
  assert.match(await server.refused('supersede_memory', { old_id: local, new_id: global }), fix);
  assert.match(await server.refused('remember', { content: 'Spaces everywhere', supersedes: global }), fix);
});

test('a forgotten memory leaves recall and stays readable in the trash', async (t) => {
  const { server } = await start(t);
  const id = await server.save('Ship on Tuesdays');
  assert.match(await server.call('forget', { id: `[${id}]` }), /^Moved/);
  assert.match(await server.call('forget', { id }), /already in the trash/);
  assert.deepEqual(hitsOf(await server.call('recall', { query: 'Tuesdays' })), []);
  assert.deepEqual(hitsOf(await server.call('list_memories', { state: 'trashed' })), [id]);
  assert.match(await server.refused('update_memory', { id, importance: 1 }), /in the trash/);
  const reply = await server.call('get_memory', { ids: ['m_000000000000', id] });
  assert.match(reply, /State: in the trash.*Ship on Tuesdays.*Not found: m_000000000000/s);
  assert.match(await server.refused('forget', { id: "x' OR 1=1" }), /is not a memory's id/);
});

test('the brief leads with what matters, prefers this folder, and says how many it left out', async (t) => {
  const { world, server } = await start(t);
  assert.match(await server.call('lumen_activate'), /nothing saved/);
  const decision = await server.save('Money is kept in cents', { category: 'decision' });
  const important = await server.save('Never deploy on a Friday', { importance: 5 });
  const nearby = world.save('Buttons come from the kit', [], { cwd: world.folder('shop/ui') });
  await server.save('The sale is over', { importance: 5, expires_at: '2020-01-01' });
  world.load(Array.from({ length: 200 }, (_, n) => ({ content: `Filler ${n}` })));
  for (const max_tokens of [100, 1000]) {
    const brief = await server.call('lumen_activate', { max_tokens });
    assert.ok(Buffer.byteLength(brief) <= max_tokens * 4);
    assert.deepEqual(hitsOf(brief).slice(0, 2), [important, decision]);
    assert.match(brief, new RegExp(`\n${203 - hitsOf(brief).length} more memories are left out`));
  }
  assert.equal(hitsOf(world.ok(['brief'], { cwd: 'shop/ui' }))[2], nearby);
});

test('capture_turn gives arguments that remember takes, saves nothing, and skips what is stored', async (t) => {
  const { world, server } = await start(t);
  const turn = { user: 'Thanks! No, always use pnpm in this repository, never npm.', assistant: 'Sure, will do.' };
  const suggested = [...(await server.call('capture_turn', turn)).matchAll(/\{.*\}$/gm)].map(([json]) =>
    JSON.parse(json),
  );
  assert.equal(suggested.length, 1);
  assert.match(suggested[0].content, /always use pnpm/i);
  assert.deepEqual(world.listed(), []);
  await server.call('remember', suggested[0]);
  assert.match(await server.call('capture_turn', turn), /^Nothing new.*\nSkipped 1 stored already/);
  assert.match(await server.call('capture_turn', { user: 'Great, thanks!' }), /^Nothing new[^\n]*$/);
  assert.match(await server.refused('capture_turn'), /give user, assistant or both/);
});

test('init_project saves what the manifests say, and a rerun updates those memories in place', async (t) => {
  const { world, server } = await start(t);
  assert.match(await server.call('init_project'), /no manifest or README/);
  const manifest = (script) => JSON.stringify({ scripts: { test: script }, dependencies: { react: '^19.0.0' } });
  world.write('shop/package.json', manifest('jest'));
  const ids = hitsOf(await server.call('init_project'));
  assert.ok(ids.length > 0);
  assert.doesNotMatch(await server.call('init_project'), /added|updated/);

  world.write('shop/package.json', manifest('vitest run'));
  assert.deepEqual(hitsOf(await server.call('init_project')), ids);
  assert.match(await server.call('recall', { query: 'vitest' }), /vitest run/);
  assert.doesNotMatch(await server.call('get_memory', { ids }), /jest/);

  world.write('shop/package.json', '{"scripts": ');
  assert.match(await server.call('init_project'), /Not read: .*package\.json/);
  assert.deepEqual(world.listed().sort(), ids.sort());
  assert.match(await server.call('get_memory', { ids }), /vitest run/);
  fs.rmSync(world.path('shop/package.json'));
  await server.call('init_project');
  assert.deepEqual(world.listed(), []);
});
