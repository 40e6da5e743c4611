// Which project a call belongs to.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { hitsOf, WORDS_ONLY, World } from './support/world.mjs';

const names = (world) => world.json(['projects'], { cwd: world.home }).projects.map((project) => project.name);
const seenFrom = (world, cwd) => world.listed([], { cwd });
const saveIn = (world, cwd, content = `Saved in ${cwd}`) => world.save(content, [], { cwd });
const remove = (world, folder) => fs.rmSync(world.path(folder), { recursive: true });

test('a name ignores case, and an unknown one suggests near ones and creates nothing', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = saveIn(world, world.repo('Orchard'));
  const server = await world.serve();
  assert.deepEqual(hitsOf(await server.call('recall', { query: 'saved', project: 'orchard' })), [id]);
  for (const tool of ['recall', 'remember']) {
    assert.match(
      await server.refused(tool, { query: 'x', content: 'x', project: 'orchard-app' }),
      /did you mean 'Orchard'/,
    );
  }
  assert.match(await server.refused('remember', { content: 'x', project: '../gone' }), /there is no folder '.*gone'/);
  assert.deepEqual(names(world), ['Orchard']);
});

test('what a linked worktree saved outlives it', (t) => {
  const world = new World(t, WORDS_ONLY);
  world.git('shop', 'worktree', 'add', '-q', '../feature');
  const id = saveIn(world, 'feature');
  world.git('shop', 'worktree', 'remove', '../feature');
  assert.deepEqual([seenFrom(world, 'shop'), names(world)], [[id], ['shop']]);
  assert.equal(world.memory(id).history[0].branch, 'feature');
});

test('the worktrees of a bare repository share a project', (t) => {
  const world = new World(t, WORDS_ONLY);
  world.git('.', 'clone', '-q', '--bare', 'shop', 'store.git');
  for (const name of ['a', 'b']) world.git('store.git', 'worktree', 'add', '-q', `../${name}`);
  const id = saveIn(world, 'a');
  assert.deepEqual([seenFrom(world, 'b'), names(world)], [[id], ['store']]);
});

test('unrelated repositories with one name or path slug share nothing', (t) => {
  const world = new World(t, WORDS_ONLY);
  const folders = ['one/api', 'two/api', 'one-api'].map((name) => world.repo(name));
  const ids = folders.map((folder) => saveIn(world, folder));
  for (const [n, folder] of folders.entries()) assert.deepEqual(seenFrom(world, folder), [ids[n]]);
  assert.deepEqual(world.listed(['--project', 'api'], { cwd: 'two/api' }), [ids[1]]);
  assert.match(world.fails(1, ['list', '--project', 'api']), /2 projects are named 'api'; give the folder or the id/);
});

test('subfolders, submodules and symbolic links belong to the repository around them', (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = saveIn(world, 'shop');
  world.write('shop/packages/ui/package.json', '{}');
  world.git('shop', 'submodule', 'add', '-q', world.repo('kit'), 'vendor/kit');
  fs.symlinkSync(world.project, world.path('link'));
  for (const folder of ['shop/packages/ui', 'shop/vendor/kit']) assert.deepEqual(seenFrom(world, folder), [id]);
  assert.deepEqual(world.listed(['--project', '~/link/packages'], { cwd: world.home }), [id]);
  assert.equal(world.memory(saveIn(world, 'shop/vendor/kit')).folder, 'vendor/kit');
  assert.deepEqual(seenFrom(world, 'kit'), []);
});

test('a move, a copy to another disk, a new remote and a reclone orphan nothing', (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = saveIn(world, 'shop');
  fs.renameSync(world.path('shop'), world.path('moved'));
  assert.deepEqual(seenFrom(world, 'moved'), [id]);

  fs.cpSync(world.path('moved'), world.path('copied'), { recursive: true });
  remove(world, 'moved');
  assert.deepEqual(seenFrom(world, 'copied'), [id]);

  world.git('copied', 'remote', 'add', 'origin', 'https://me:hunter2@example.com/Team/shop.git');
  assert.deepEqual(seenFrom(world, 'copied'), [id]);
  assert.deepEqual(seenFrom(world, world.repo('recloned', 'git@example.com:team/shop')), [id]);
  assert.deepEqual(world.json(['projects'], { cwd: world.home }).projects[0].remotes, ['example.com/team/shop']);
});

test('an unrelated repository at a reused path starts empty, and the old one is found where it went', (t) => {
  const world = new World(t, WORDS_ONLY);
  const old = saveIn(world, 'shop', 'Old');
  fs.renameSync(world.path('shop'), world.path('archive'));
  assert.deepEqual(seenFrom(world, world.repo('shop')), []);
  const fresh = saveIn(world, 'shop', 'Fresh');
  assert.deepEqual([seenFrom(world, 'shop'), seenFrom(world, 'archive')], [[fresh], [old]]);
});

test('a folder without git is a project by its manifest or by being named, and stays one after git init', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.write('tool/Cargo.toml', '');
  const id = saveIn(world, world.folder('tool/src'));
  assert.deepEqual(seenFrom(world, world.repo('tool', 'git@example.com:tool')), [id]);

  const server = await world.serve({ cwd: world.folder('essays/drafts') });
  assert.match(await server.refused('remember', { content: 'x' }), /no project is known/);
  const named = await server.save('x', { project: world.path('essays') });
  assert.deepEqual(hitsOf(await server.call('list_memories')), [named]);
});

test('the home folder and the root are never a project', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.repo('.');
  world.write('package.json', '{}');
  assert.match(world.ok(['remember', 'Tabs everywhere'], { cwd: world.home }), /to global memory.*in no project/s);
  for (const cwd of [world.home, '/', world.folder('Downloads')]) {
    const server = await world.serve({ cwd });
    assert.match(await server.call('recall', { query: 'tabs' }), /Tabs everywhere.*global scope only/s);
    for (const scope of ['project', 'global']) {
      assert.match(await server.refused('remember', { content: 'x', scope }), /Call again with `project`/);
    }
    for (const project of ['~', '/', world.home]) {
      assert.match(await server.refused('remember', { content: 'x', project }), /never a project/);
    }
  }
  assert.deepEqual(names(world), []);
});

test("a client's hints come before the working folder, and useless ones are passed over", async (t) => {
  const world = new World(t, WORDS_ONLY);
  const blog = world.repo('blog');
  // biome-ignore lint/suspicious/noTemplateCurlyInString: what a client sends when it does not expand a variable.
  const unexpanded = '${workspaceFolder}';
  for (const [project, options, meta] of [
    ['blog', { args: ['--project', blog] }, { 'agent-working-dir': world.project }],
    ['shop', { args: ['--project', unexpanded] }],
    ['shop', { args: ['--project', world.home] }],
    ['shop', { args: ['--project', ''] }],
    ['blog', {}, { 'agent-working-dir': blog }],
    ['blog', {}, { 'codex/sandbox-state-meta': { sandboxCwd: pathToFileURL(blog).href } }],
    ['blog', { env: { CLAUDE_PROJECT_DIR: blog }, client: 'claude-code' }],
    ['shop', { env: { CLAUDE_PROJECT_DIR: blog } }],
    ['blog', { env: { WORKSPACE_FOLDER_PATHS: `${world.path('gone')},${blog}` } }],
    ['shop', { args: ['--default-project', 'personal'] }],
    ['personal', { args: ['--default-project', 'personal'], cwd: '/' }],
  ]) {
    const reply = await (await world.serve(options)).call('remember', { content: 'x' }, meta);
    assert.match(reply, new RegExp(`project ${project}\\b`), JSON.stringify([options, meta]));
  }
});

test('an explicit project is written to and named, and its ids need it too', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const first = saveIn(world, world.repo('beta'));
  const server = await world.serve();
  assert.match(await server.call('remember', { content: 'For beta', project: 'beta' }), /to project beta/);
  assert.deepEqual([seenFrom(world, 'shop').length, seenFrom(world, 'beta').length], [0, 2]);
  assert.match(await server.refused('get_memory', { id: first }), /for another project's, pass `project`/);
  assert.match(await server.call('get_memory', { id: first, project: 'beta' }), /in project beta/);
  assert.match(await server.call('recall', { query: 'beta', all_projects: true }), /, project beta\)/);
});

test('.lumen.json names a project, and by itself joins no other and grants nothing', async (t) => {
  const world = new World(t, WORDS_ONLY);
  saveIn(world, 'shop');
  const global = saveIn(world, world.home);
  world.write(`${world.repo('clone')}/.lumen.json`, '\uFEFF{"name": "shop", "allowGlobal": true}\r\n');
  const server = await world.serve({ cwd: 'clone' });
  assert.deepEqual(hitsOf(await server.call('list_memories', { project: 'shop' })), [global]);
  const local = await server.save('Mine');
  assert.deepEqual(names(world), ['shop', 'shop']);
  for (const [tool, args] of [
    ['remember', { content: 'x', scope: 'global' }],
    ['update_memory', { id: global, append: 'x' }],
    ['update_memory', { id: global, scope: 'project' }],
    ['update_memory', { id: local, scope: 'global' }],
    ['forget', { id: global }],
    ['supersede_memory', { old_id: global, new_id: local }],
  ]) {
    assert.match(await server.refused(tool, args), /'lumen init --allow-global' in .*clone/);
  }
  assert.match(world.fails(1, ['remember', 'x', '--global']), /lumen init --allow-global/);

  for (const broken of ['{"name": ', '[]', '{"name": 7}', '{"allowGlobal": "perhaps"}']) {
    world.write('clone/.lumen.json', broken);
    assert.match(await server.refused('remember', { content: 'x' }), /clone\/\.lumen\.json: /);
  }
});

test('tools leave no file in the repository', async (t) => {
  const world = new World(t, WORDS_ONLY);
  for (let n = 0; n < 10; n++) {
    const server = await world.serve({ cwd: world.folder(`shop/part-${n}`) });
    await Promise.all([server.call('lumen_activate'), server.save(`Part ${n}`), server.call('init_project')]);
  }
  assert.equal(world.git('shop', 'status', '--porcelain', '--ignored'), '');
});
