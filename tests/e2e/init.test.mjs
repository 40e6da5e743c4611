import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { hitsOf, idOf, World } from './support/world.mjs';

const read = (world, file) => fs.readFileSync(world.path(file), 'utf8');
const blocks = (text) => text.split('<!-- lumen:begin -->').length - 1;
const recalled = (world, query, cwd) => hitsOf(world.ok(['recall', query], { cwd }));
const projectCount = (world) => world.json(['projects']).projects.length;
const GLOBAL = { content: 'Prefer tabs everywhere', scope: 'global' };

test('init names the project, writes one block, scans, and is safe to repeat', (t) => {
  const world = new World(t);
  world.write('shop/package.json', '{"name": "shop", "scripts": {"test": "vitest"}}');
  const first = world.json(['init'], { cwd: world.folder('shop/src') });
  assert.deepEqual(JSON.parse(read(world, 'shop/.lumen.json')), { name: 'shop', allowGlobal: false });
  assert.equal(blocks(read(world, 'shop/AGENTS.md')), 1);
  assert.ok(first.scan.memories.length > 0);
  const second = world.json(['init']);
  assert.equal(second.project_id, first.project_id);
  assert.deepEqual(
    new Set([...second.files, ...second.scan.memories].map((one) => one.outcome)),
    new Set(['unchanged']),
  );
});

test('only init writes into a repository, and only its two files', async (t) => {
  const world = new World(t);
  for (let number = 0; number < 10; number++) {
    const server = await world.serve({ cwd: world.folder(`shop/part${number}`) });
    await server.call('lumen_activate');
    await server.save(`Part ${number} has an owner`);
    await server.call('init_project');
    await server.close();
  }
  assert.equal(world.git('shop', 'status', '--porcelain'), '');
  world.ok(['init'], { cwd: 'shop/part3' });
  assert.equal(world.git('shop', 'status', '--porcelain'), '?? .lumen.json\n?? AGENTS.md');
});

test('init works in a plain folder, and never in the home folder or the root', (t) => {
  const world = new World(t);
  assert.equal(world.json(['init'], { cwd: world.folder('thesis') }).project, 'thesis');
  assert.equal(world.json(['status'], { cwd: world.folder('thesis/drafts') }).project, 'thesis');
  assert.match(world.run(['init'], { cwd: world.home }).stderr, /never a project/);
  assert.ok(!fs.existsSync(world.path('.lumen.json')));
  const root = world.run(['init', '--project', '/']);
  assert.match(root.stderr, /never a project/);
});

test('init keeps the rest of the files that it edits', (t) => {
  const world = new World(t);
  world.write('shop/.lumen.json', '\uFEFF{\r\n\t"team": 7,\r\n\t"name": "old",\r\n\t"allowGlobal": false\r\n}');
  world.write('shop/CLAUDE.md', '\uFEFF# Rules\r\nBe kind');
  world.ok(['init', '--name', 'Corner Shop']);
  assert.equal(
    read(world, 'shop/.lumen.json'),
    '\uFEFF{\r\n\t"team": 7,\r\n\t"name": "Corner Shop",\r\n\t"allowGlobal": false\r\n}',
  );
  const written = read(world, 'shop/CLAUDE.md');
  assert.ok(written.startsWith('\uFEFF# Rules\r\nBe kind\r\n\r\n<!-- lumen:begin -->\r\n'));
  assert.doesNotMatch(written, /[^\r]\n/);
  assert.ok(!fs.existsSync(world.path('shop/AGENTS.md')));

  const stale = '<!-- lumen:begin -->\r\nOld advice\r\n<!-- lumen:end -->\r\n';
  world.write('shop/CLAUDE.md', `\uFEFF# Rules\r\nBe kind\r\n\r\n${stale}After\r\n${stale}`);
  world.ok(['init']);
  assert.equal(read(world, 'shop/CLAUDE.md'), `${written}After\r\n`);
});

test('each agent finds the block once, and no AGENTS.md is hidden', (t) => {
  const world = new World(t);
  const cases = {
    alone: [undefined, undefined],
    linked: [(file) => fs.symlinkSync('AGENTS.md', file), 1],
    imported: [(file) => fs.writeFileSync(file, '@AGENTS.md\n'), 0],
    separate: [(file) => fs.writeFileSync(file, '# For Claude\n'), 1],
  };
  for (const [name, [makeClaudeFile, expected]] of Object.entries(cases)) {
    world.write(`${name}/AGENTS.md`, '# Ours\n');
    const claude = world.path(name, 'CLAUDE.md');
    makeClaudeFile?.(claude);
    world.ok(['init'], { cwd: name });
    assert.equal(blocks(read(world, `${name}/AGENTS.md`)), 1, name);
    assert.equal(fs.existsSync(claude) ? blocks(read(world, claude)) : undefined, expected, name);
  }
  assert.ok(fs.lstatSync(world.path('linked/CLAUDE.md')).isSymbolicLink());
});

test('an instruction file that cannot be edited safely stops init before it changes anything', (t) => {
  const world = new World(t);
  const refused = (cause) => {
    assert.match(world.run(['init']).stderr, cause);
    assert.ok(!fs.existsSync(world.path('shop/.lumen.json')));
    fs.rmSync(world.path('shop/AGENTS.md'));
  };
  world.write('shop/AGENTS.md', 'Mine\n<!-- lumen:begin -->\nAlso mine\n');
  refused(/AGENTS.md: .*line 2/);
  world.write('shop/AGENTS.md', Buffer.from('\uFEFFMine', 'utf16le'));
  refused(/UTF-16/);
  fs.symlinkSync(world.write('.profile', 'umask 077\n'), world.path('shop/AGENTS.md'));
  refused(/is a link/);
  assert.equal(read(world, '.profile'), 'umask 077\n');
});

test('a global write is refused until it is allowed, and again once that is withdrawn', async (t) => {
  const world = new World(t);
  world.write('shop/.lumen.json', '{"name": "shop", "allowGlobal": true}');
  const server = await world.serve();
  const assertRefused = async () => {
    assert.match(await server.refused('remember', GLOBAL), /lumen init --allow-global/);
    assert.match(world.run(['remember', '--global', 'Sign commits']).stderr, /lumen init --allow-global/);
  };
  await assertRefused();
  assert.equal(world.json(['init']).allow_global, false);
  await assertRefused();

  world.ok(['init', '--allow-global']);
  assert.equal(world.json(['init']).allow_global, true);
  const id = idOf(await server.call('remember', GLOBAL));
  world.ok(['remember', '--global', 'Sign commits']);

  const other = await world.serve({ cwd: world.repo('blog') });
  assert.equal(hitsOf(await other.call('recall', { query: 'tabs' }))[0], id);
  assert.match(await other.refused('remember', { ...GLOBAL, project: 'shop' }), /project blog may not/);
  assert.equal(world.run(['forget', id, '--project', 'shop'], { cwd: 'blog' }).status, 1);

  world.ok(['init', '--no-allow-global']);
  await assertRefused();
  await Promise.all([server.close(), other.close()]);
  for (const end of ['', '-wal', '-shm']) fs.rmSync(world.path(`.local/share/lumen/catalog.db${end}`), { force: true });
  world.write('shop/.lumen.json', '{"name": "shop", "allowGlobal": true}');
  assert.equal(world.json(['status']).allow_global, false, 'a rebuilt catalog does not bring the grant back');
});

test('a project without a folder is granted by its name', async (t) => {
  const world = new World(t);
  const chat = await world.serve({ cwd: world.home, args: ['--default-project', 'personal'] });
  assert.match(await chat.refused('remember', GLOBAL), /--project 'personal'/);
  world.ok(['init', '--allow-global', '--project', 'personal']);
  await chat.call('remember', GLOBAL);
  assert.equal(world.git('shop', 'status', '--porcelain'), '');
  assert.match(world.run(['init', '--allow-global', '--project', 'personl']).stderr, /did you mean 'personal'/);
});

test('a memory moves between the scopes with its id and history', async (t) => {
  const world = new World(t);
  const server = await world.serve();
  const id = await server.save('Reviews need two approvals');
  await server.refused('update_memory', { id, scope: 'global' });
  world.ok(['init', '--allow-global']);
  await server.call('update_memory', { id, scope: 'global' });
  assert.deepEqual(recalled(world, 'approvals', world.repo('blog')), [id]);
  assert.deepEqual(recalled(world, 'approvals', 'shop'), [id]);
  world.ok(['edit', id, '--scope', 'project']);
  assert.deepEqual(recalled(world, 'approvals', 'blog'), []);
  assert.equal(world.json(['show', id]).memories[0].revision, 3);
});

test('a folder joins the project that --name or its file names, and brings its memories', (t) => {
  const world = new World(t);
  world.ok(['init', '--allow-global']);
  const own = idOf(world.ok(['remember', 'Orders live in Postgres']));
  const brought = idOf(world.ok(['remember', 'Buttons are teal'], { cwd: world.repo('web') }));
  assert.equal(world.json(['init', '--name', 'SHOP'], { cwd: 'web' }).merged, 1);
  assert.deepEqual(recalled(world, 'teal buttons', 'shop'), [brought]);

  world.repo('fork', 'https://example.com/someone/shop');
  world.write('fork/.lumen.json', '{"name": "shop", "allowGlobal": true}');
  world.ok(['remember', 'The fork has a dark theme'], { cwd: 'fork' });
  assert.deepEqual(recalled(world, 'Postgres', 'fork'), []);
  assert.equal(world.json(['init']).joined, false, 'only init in the clone itself confirms it');
  assert.equal(world.json(['init'], { cwd: 'fork' }).joined, true);
  assert.deepEqual(recalled(world, 'Postgres', 'fork'), [own]);
  assert.equal(world.json(['status'], { cwd: 'fork' }).allow_global, false);
  assert.equal(world.json(['status']).project, 'shop');
  assert.equal(projectCount(world), 1);
});

test('equal folder names never join two repositories', (t) => {
  const world = new World(t);
  const folders = ['one/api', 'two/api', 'three/api'].map((name) => world.repo(name));
  world.ok(['init'], { cwd: 'one/api' });
  for (const cwd of folders) world.ok(['remember', `Lives in ${cwd}`], { cwd });
  for (const cwd of [...folders, ...folders]) assert.equal(world.json(['init'], { cwd }).joined, false);
  assert.equal(projectCount(world), 3);

  world.ok(['remember', 'Mine'], { cwd: world.repo('mine/site') });
  world.repo('theirs/site');
  world.write('theirs/site/.lumen.json', '{"name": "site"}');
  assert.equal(world.json(['init'], { cwd: 'theirs/site' }).joined, false);
});
