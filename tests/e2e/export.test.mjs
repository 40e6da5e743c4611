// `lumen export`, and reading it back.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { HttpServer } from './support/http.mjs';
import { counts, everything, sample } from './support/moving.mjs';
import { hitsOf, WORDS_ONLY, World } from './support/world.mjs';

test('five notes that are exported and imported twice are five, and a later export brings what changed', (t) => {
  const [laptop, desk] = [new World(t, WORDS_ONLY), new World(t, WORDS_ONLY)];
  const ids = ['One', 'Two', 'Three', 'Four', 'Five'].map((content) => laptop.save(content));
  const { path: first } = laptop.json(['export']);
  assert.equal(fs.statSync(first).mode & 0o777, 0o600);
  assert.deepEqual(counts(desk, [first]), [5, 0, 0]);
  assert.deepEqual(counts(desk, [first]), [0, 0, 5]);

  laptop.ok(['edit', ids[0], '--content', 'One, edited']);
  laptop.ok(['forget', ids[1]]);
  laptop.ok(['supersede', ids[2], ids[3]]);
  const { path: second } = laptop.json(['export']);
  assert.notEqual(second, first);
  assert.deepEqual(counts(desk, [second]), [0, 3, 2]);
  assert.deepEqual(counts(desk, [first]), [0, 0, 5]);
  assert.deepEqual(everything(desk), everything(laptop));

  desk.ok(['undo']);
  assert.equal(desk.listed().length, 5);
  assert.equal(desk.memory(ids[0]).content, 'One');
});

test('a memory that has changed scope on one side is not stored twice', (t) => {
  const [laptop, desk] = [new World(t, WORDS_ONLY), new World(t, WORDS_ONLY)];
  const id = laptop.save('Tabs', [], { cwd: laptop.home });
  const exported = () => ({ input: laptop.ok(['export', '--all', '-o', '-']) });
  const before = exported();
  desk.ok(['import', '-'], before);
  laptop.ok(['init', '--allow-global']);
  laptop.ok(['edit', id, '--scope', 'project']);
  assert.match(desk.run(['import', '-'], exported()).stderr, /is in global memory here; move it with/);
  assert.equal(everything(desk).length, 1);

  const third = new World(t, WORDS_ONLY);
  third.ok(['import', '-'], exported());
  assert.deepEqual(counts(third, ['-'], before), [0, 0, 1]);
});

test('projects stay apart, join by remote, and keep persona files and skills', (t) => {
  const [old, fresh] = [new World(t, WORDS_ONLY), new World(t, WORDS_ONLY)];
  old.save('Of team a', [], { cwd: old.repo('a/api', 'git@example.com:a/api.git') });
  old.save('Of team b', [], { cwd: old.repo('b/api', 'git@example.com:b/api.git') });
  old.write('soul/SOUL.md', 'Calm');
  old.write('soul/skills/notes/SKILL.md', '---\nname: notes\ndescription: Writes notes\n---\nDo it');
  old.write('soul/skills/notes/logo.png', Buffer.from([0, 255, 1]));
  old.ok(['import', '../soul', '--everything']);
  old.write('soul/SOUL.md', 'Calmer');
  old.ok(['import', '../soul']);
  const input = old.ok(['export', '--all', '-o', '-']);
  old.ok(['export', '--all', '--format', 'markdown', '-o', '../vault']);
  const records = everything(old);
  for (const folder of ['a', 'b']) fs.rmSync(old.path(folder), { recursive: true });

  const clone = fresh.repo('backend', 'https://example.com/b/api');
  fresh.save('Saved here', [], { cwd: clone });
  assert.match(fresh.ok(['import', '-'], { input }), /b\/api → project backend: 1 added/);
  assert.equal(fresh.listed([], { cwd: clone }).length, 2);
  assert.match(fresh.ok(['list'], { cwd: fresh.repo('later', 'https://example.com/a/api') }), /Of team a/);
  const documents = (list) => list.filter(({ kind }) => kind);
  assert.deepEqual(documents(everything(fresh)), documents(records));
  assert.deepEqual(documents(records)[0].history[0].content, 'Calm');
  assert.deepEqual(counts(fresh, [old.path('vault')]), [0, 0, 4]);
  assert.deepEqual(counts(new World(t, WORDS_ONLY), [old.path('vault')]), [4, 0, 0]);
});

test('a team keeps Markdown in git: edits and supersession travel, and a stale file undoes nothing', async (t) => {
  const [ann, bob] = [new World(t, WORDS_ONLY), new World(t, WORDS_ONLY)];
  const folder = ann.path('memory');
  const files = () => fs.readdirSync(folder).filter((name) => name.endsWith('.md'));
  const publish = (world) => world.json(['export', '--format', 'markdown', '-o', folder]).changed_files;
  const redis = ann.save('Use Redis', ['--title', 'CON: a/b\\c? "Queue" É']);
  const cents = ann.save('Prices are in cents');
  ann.ok(['forget', ann.save('Never shared')]);
  publish(ann);
  assert.deepEqual(files(), [`con-a-b-c-queue-e-${redis}.md`, `prices-are-in-cents-${cents}.md`]);
  await (await ann.serve()).call('recall', { query: 'redis' });
  assert.deepEqual(counts(bob, [folder]), [2, 0, 0]);
  assert.deepEqual([publish(ann), publish(bob)], [0, 0]);

  const page = `memory/${files()[1]}`;
  const original = ann.read(page);
  ann.write(page, original.replace(/in cents\n$/, 'in mills\n').replaceAll('\n', '\r\n'));
  assert.deepEqual(counts(bob, [folder]), [0, 1, 1]);
  ann.write(page, original);
  assert.deepEqual(counts(bob, [folder]), [0, 1, 1]);
  bob.ok(['edit', cents, '--title', 'Money']);
  assert.deepEqual(counts(bob, [folder]), [0, 0, 2]);

  const postgres = bob.save('Use Postgres', ['--supersedes', redis]);
  bob.ok(['forget', cents]);
  publish(bob);
  assert.equal(files().length, 3);
  assert.match(ann.read(`memory/${files()[0]}`), new RegExp(`superseded_by: "\\[\\[use-postgres-${postgres}]]"`));
  assert.deepEqual(counts(ann, [folder]), [1, 2, 0]);
  assert.deepEqual(hitsOf(ann.ok(['list'])), [postgres]);

  ann.write('memory/new.md', `---\nsupersedes: ${postgres}\n---\nUse SQLite`);
  assert.deepEqual(counts(ann, [folder]), [1, 0, 3]);
  assert.equal(ann.memory(postgres).state, 'superseded');
  ann.write(page, `${original}<<<<<<< HEAD\n`);
  assert.match(ann.run(['import', folder]).stderr, /skipped .*\.md: .*(merge conflict|same id)/);
});

test('a note that supersedes a memory with the same text takes its place', (t) => {
  const world = new World(t, WORDS_ONLY);
  const { id } = world.json(['remember', 'Use Redis', '--title', 'Queue']).memory;
  world.ok(['import', world.write('Queue.md', `---\nsupersedes: ${id}\n---\nUse Redis`)]);
  assert.deepEqual(hitsOf(world.ok(['list'])), [world.memory(id).superseded_by]);
});

test('an export is not trusted: its history is redacted, and what breaks a rule is skipped', (t) => {
  const world = new World(t, WORDS_ONLY);
  const secret = `ghp_${'a1B2c3'.repeat(6)}`;
  const made = { change: 'c_000000000001', changed_at: '2026-01-01', author: { client: secret } };
  const [a, b] = ['m_00000000000a', 'm_00000000000b'];
  const records = [
    { ...made, id: a, content: 'Clean now', superseded_by: b, history: [{ ...made, content: `Was ${secret}` }] },
    { ...made, id: b, content: 'Circle', superseded_by: a },
    { id: '../x', content: 'Bad id' },
    { content: 'Bad path', anchors: [{ sightings: [{ path: '../../etc/passwd' }] }] },
    { content: 'Bad project', project: 3 },
    { kind: 'persona', name: '../SOUL.md', content: 'Bad name' },
  ];
  const input = JSON.stringify({ format: 'lumen', format_version: 1, projects: [], records });
  const { added, skipped } = JSON.parse(world.run(['import', '-', '--json'], { input }).stdout);
  assert.deepEqual([added, skipped], [1, 5]);
  assert.doesNotMatch(JSON.stringify(everything(world)), /ghp_/);
});

test('an id that two projects have imported is undone only where the import wrote', (t) => {
  const world = new World(t, WORDS_ONLY);
  const blog = world.repo('blog');
  world.ok(['import', sample('mem0/cli-list.json')]);
  const { change } = world.json(['import', sample('mem0/cli-list.json')], { cwd: blog });
  world.ok(['undo', '--change', change]);
  assert.deepEqual([world.listed().length, world.listed([], { cwd: blog }).length], [1, 0]);
});

test('a day has the same bounds by command, MCP and HTTP, in any zone', async (t) => {
  for (const TZ of ['UTC', 'Asia/Tokyo']) {
    const world = new World(t, { ...WORDS_ONLY, TZ });
    world.load([{ content: 'Late', created_at: '2026-12-31T23:30:00-05:00' }]);
    assert.equal(everything(world)[0].created_at, '2027-01-01T04:30:00.000Z');
    const [agent, server] = [await world.serve(), await HttpServer.start(world)];
    for (const [day, found] of [
      ['2026-12-31', 0],
      ['2027-01-01', 1],
    ]) {
      const body = { since: day, until: day, project: 'shop' };
      assert.equal(world.listed(['--since', day, '--until', day]).length, found);
      assert.equal(hitsOf(await agent.call('list_memories', body)).length, found);
      const { json } = await server.request('POST', '/v1/operations/list_memories', { body });
      assert.equal(json.result.memories.length, found);
    }
  }
});

test('where an import and an edit made here disagree, it says what it chose and how to go back', (t) => {
  const [laptop, desk] = [new World(t, WORDS_ONLY), new World(t, WORDS_ONLY)];
  const said = (world, ...args) => Object.values(world.run(args)).slice(-2).join('');
  const id = laptop.save('The timeout is 30 seconds');
  desk.ok(['import', laptop.json(['export']).path]);
  laptop.ok(['edit', id, '--content', 'The timeout is 60 seconds']);
  desk.ok(['edit', id, '--content', 'The timeout is 90 seconds']);
  assert.match(said(desk, 'import', laptop.json(['export']).path), new RegExp(`lumen restore ${id} --revision 2`));

  const folder = laptop.path('memory');
  const exportPages = () => said(laptop, 'export', '--format', 'markdown', '-o', folder);
  exportPages();
  const page = `${folder}/${fs.readdirSync(folder).find((name) => name.includes(id))}`;
  laptop.write(page, laptop.read(page).replaceAll('60 sec', '30 sec'));
  assert.match(said(laptop, 'import', folder), new RegExp(`earlier text of ${id}.*--revision 1`));
  laptop.ok(['erase', id, '--force']);
  assert.ok(exportPages().includes(`${page} is not in the store`));

  desk.ok(['persona', 'set', 'SOUL.md', '-'], { input: 'My own soul' });
  assert.match(said(desk, 'import', sample('hermes'), '--dry-run'), /lumen persona revert SOUL.md/);
  assert.match(desk.fails(1, ['export', '-o', desk.storeFile()]), /in Lumen's data folder/);
});

test('undo takes an import back from every project, and a record outlives a date that cannot be read', (t) => {
  const world = new World(t, WORDS_ONLY);
  world.ok(['import', sample('engram/engram.db')]);
  world.ok(['undo', '--import', '--force']);
  assert.deepEqual(
    world.json(['projects']).projects.filter(({ memories }) => memories > 0),
    [],
  );
  world.load([{ content: 'Kept', created_at: '01/02/2024' }]);
  world.write('notes/old.md', '---\nstatus: rejected\n---\nUse Redis');
  world.write('notes/new.md', '---\nstatus: supervised\n---\nUse Postgres');
  world.ok(['import', world.path('notes')]);
  assert.deepEqual(
    world
      .json(['list', '--scope', 'project'])
      .memories.map(({ content }) => content.trim())
      .sort(),
    ['Kept', 'Use Postgres'],
  );
});
