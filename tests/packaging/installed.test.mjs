// Each package, installed in a scratch folder and used where no checkout can be seen.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { test } from 'node:test';
import { skipWithoutNamespaces, withMounts } from '../e2e/support/namespace.mjs';
import { hitsOf, idOf, World } from '../e2e/support/world.mjs';
import { packageFile, ROOT, run, unpackTarball } from './support.mjs';

const MCPB = path.join(ROOT, 'packaging/node_modules/.bin/mcpb');

/** For World's `through`: runs `program` in place of the built one, with this checkout hidden where that can be done. */
const installedAt =
  (program) =>
  ([, ...args]) =>
    skipWithoutNamespaces ? [program, args] : withMounts(`mount -t tmpfs none '${ROOT}'`, [program, ...args]);

async function assertServesDashboard(world, through, id) {
  const ui = spawn(...through(['lumen', 'ui', '--no-open', '--port', '0']), { cwd: world.project, env: world.env });
  const ended = once(ui, 'close');
  world.servers.push({ kill: () => ui.kill() && ended });
  const link = new URL((await readline.createInterface(ui.stdout)[Symbol.asyncIterator]().next()).value);
  const page = await (await fetch(link.origin)).text();
  const assets = page.match(/\/assets\/[\w.-]+/g);
  assert.ok(assets.some((asset) => asset.endsWith('.js')));
  for (const asset of assets) assert.equal((await fetch(link.origin + asset)).status, 200, asset);
  const answer = await fetch(`${link.origin}/v1/operations/list_memories`, {
    method: 'POST',
    headers: { authorization: `Bearer ${link.hash.split('=')[1]}`, 'content-type': 'application/json' },
    body: JSON.stringify({ project: 'shop' }),
  });
  assert.ok((await answer.json()).result.memories.some((memory) => memory.id === id));
}

async function assertWorks(world, prefix) {
  const through = installedAt(`${prefix}/bin/lumen`);
  const id = world.save('Uploads are limited to 10 MB', [], { through });
  world.save('The logo is teal', [], { through });
  const server = await world.serve({ through });
  assert.deepEqual(hitsOf(await server.call('recall', { query: 'maximum file size' })), [id]);
  await assertServesDashboard(world, through, id);
  for (const file of ['man/man1/lumen.1*', 'zsh/*/_lumen', 'doc/lumen/NOTICE.md', 'lumen/integrations/*/.mcp.json']) {
    assert.equal(fs.globSync(file, { cwd: `${prefix}/share` }).length, 1, file);
  }
}

test('the tarball', async (t) => {
  const world = new World(t);
  await assertWorks(world, unpackTarball(world));
});

test('the .deb', { skip: !packageFile('.deb') && 'this system has no dpkg' }, async (t) => {
  const world = new World(t);
  const root = world.folder('system');
  const dpkg = (...args) =>
    run('dpkg', [`--root=${root}`, `--log=${root}/log`, '--force-not-root,bad-path', ...args], { stdio: 'pipe' });
  dpkg('--install', packageFile('.deb'));
  await assertWorks(world, `${root}/usr`);
  assert.ok(fs.existsSync(`${root}/usr/share/zsh/vendor-completions/_lumen`));
  assert.equal(dpkg('--verify', 'lumen'), '');
  dpkg('--purge', 'lumen');
  assert.equal(fs.existsSync(`${root}/usr`), false);
});

test('the bundle, started as its manifest says', async (t) => {
  const world = new World(t);
  const folder = world.path('Claude Extensions/lumen');
  run(MCPB, ['unpack', packageFile('.mcpb'), folder]);
  assert.match(run(MCPB, ['validate', `${folder}/manifest.json`]), /passes/);
  const manifest = JSON.parse(world.read(`${folder}/manifest.json`));
  assert.deepEqual(manifest.compatibility.platforms, [process.platform]);

  const { getMcpConfigForManifest } = await import(
    path.join(ROOT, 'packaging/node_modules/@anthropic-ai/mcpb/dist/index.js')
  );
  const { command, args } = await getMcpConfigForManifest({
    manifest,
    extensionPath: folder,
    systemDirs: {},
    userConfig: {},
    pathSeparator: path.sep,
  });
  const server = await world.serve({ cwd: '/', through: () => installedAt(command)([command, ...args]) });
  const saved = await server.call('remember', { content: 'Uploads are limited to 10 MB' });
  assert.match(saved, /to project personal/);
  assert.deepEqual(hitsOf(await server.call('recall', { query: 'maximum file size' })), [idOf(saved)]);
});

test('cmake --install, from a clone that is then deleted', async (t) => {
  const world = new World(t);
  const [clone, prefix] = [world.path('clone'), world.path('prefix')];
  world.git('.', 'clone', '--quiet', '--depth=1', `file://${ROOT}`, clone);
  // With the folders and options of ./dev, ccache has the objects already.
  const options = process.env.LUMEN_CMAKE_OPTIONS.split('\n');
  const cmake = (...args) => run('cmake', args, { cwd: clone, env: { ...process.env, CCACHE_BASEDIR: clone } });
  cmake('-B', 'build/release', '-G', 'Ninja', '--log-level=WARNING', ...options);
  cmake('--build', 'build/release');
  cmake('--install', 'build/release', '--prefix', prefix);
  fs.rmSync(clone, { recursive: true });
  await assertWorks(world, prefix);
});
