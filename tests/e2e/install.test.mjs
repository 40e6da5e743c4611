import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Server } from './support/server.mjs';
import { onTerminal } from './support/terminal.mjs';
import { BINARY, World } from './support/world.mjs';

/** A world whose PATH has no agent client on it, and whose home has these folders. */
function machine(t, ...folders) {
  const world = new World(t);
  fs.symlinkSync(spawnSync('which', ['git'], { encoding: 'utf8' }).stdout.trim(), `${world.folder('bin')}/git`);
  world.env.PATH = world.path('bin');
  for (const folder of folders) world.folder(folder);
  return world;
}

const read = (world, file) => fs.readFileSync(world.path(file), 'utf8');
const entryIn = (world, file) => JSON.parse(read(world, file)).mcpServers.lumen;
const connected = (world) =>
  world
    .json(['install', '--list'])
    .clients.filter((client) => client.connected)
    .map((client) => client.name);

function snapshot(world) {
  const files = fs
    .readdirSync(world.home, { recursive: true })
    .filter((file) => fs.lstatSync(world.path(file)).isFile());
  return Object.fromEntries(files.map((file) => [file, read(world, file)]));
}

/** Starts an entry as a client that passes on next to nothing would. */
async function launch(world, entry, env = {}) {
  const server = new Server(entry.command, entry.args, { cwd: world.project, env: { HOME: world.home, ...env } });
  world.servers.push(server);
  await server.initialize();
  return server;
}

const CURSOR =
  '{\n  // Mine.\n  "mcpServers": {\n    "other": { "command": "x", "env": { "KEY": "hunter2" } },\n  },\n}\n';

test('only our entry changes, after a backup, and a rerun changes nothing', (t) => {
  const world = machine(t);
  world.write('.cursor/mcp.json', CURSOR);
  const before = snapshot(world);
  assert.match(world.ok(['install', '--yes']), /Connected 1 client/);
  assert.equal(read(world, '.cursor/mcp.json').replace(/ {4}"lumen": \{.*?\n {4}\},\n/s, ''), CURSOR);
  assert.equal(read(world, '.cursor/mcp.json.lumen.bak'), CURSOR);

  const installed = snapshot(world);
  assert.match(world.ok(['install', '--yes']), /Nothing needed changing/);
  assert.deepEqual(snapshot(world), installed);
  assert.match(world.ok(['uninstall', '--yes']), /Removed Lumen from 1 client/);
  assert.deepEqual(snapshot(world), before);
});

test('a broken file is left alone and reported, and the other clients are done', (t) => {
  const world = machine(t, '.junie');
  const broken = '{\n  "mcpServers": {\n    "other": {}\n}';
  world.write('.cursor/mcp.json', broken);
  const { status, stderr } = world.run(['install', '--yes']);
  assert.equal(status, 1);
  assert.match(stderr, /\.cursor\/mcp\.json.*line 4/);
  assert.equal(read(world, '.cursor/mcp.json'), broken);
  assert.deepEqual(connected(world), ['Junie']);
});

test('a dry run shows a diff without secrets, and writes nothing', (t) => {
  const world = machine(t);
  world.write('.cursor/mcp.json', CURSOR);
  world.write('.junie/mcp/mcp.json', '{"mcpServers":{"other":{"env":{"KEY":"hunter2"}}}}');
  const before = snapshot(world);
  const output = world.ok(['install', '--dry-run'], { env: { XDG_DATA_HOME: world.path('data') } });
  assert.match(output, /^--- ~\/\.cursor\/mcp\.json\n.*\n@@ .*\n\+ {4}"lumen": \{$/m);
  assert.doesNotMatch(output, /hunter2/);
  assert.deepEqual(snapshot(world), before);
});

test('without a terminal, nothing is changed or approved unless a flag says so', (t) => {
  const world = machine(t, '.claude');
  const settings = () => JSON.parse(read(world, '.claude/settings.json'));
  assert.equal(world.run(['install']).status, 2);
  world.ok(['install', '--yes', '--no-hooks', '--no-approve']);
  assert.ok(!fs.existsSync(world.path('.claude/settings.json')));
  world.ok(['install', '--client', 'claude-code']);
  assert.deepEqual(Object.keys(settings()), ['hooks']);

  world.ok(['install', '--yes']);
  const tools = 'capture_turn check_conflicts get_memory init_project list_memories lumen_activate recall remember';
  assert.deepEqual(
    settings().permissions.allow.sort(),
    tools.split(' ').map((tool) => `mcp__lumen__${tool}`),
  );
  assert.deepEqual(Object.keys(JSON.parse(read(world, '.claude.json'))), ['mcpServers']);
});

test('on a terminal, the ticked clients are connected', { skip: process.platform !== 'linux' }, async (t) => {
  const world = machine(t, '.cursor', '.junie', '.kiro');
  const { status } = await onTerminal(
    world,
    ['install'],
    [
      ['3 of 3', '\x1b[B \r'],
      ['[Y/n]', 'n\n'],
    ],
  );
  assert.equal(status, 0);
  assert.deepEqual(connected(world), ['Cursor', 'Kiro']);
  assert.equal(entryIn(world, '.kiro/settings/mcp.json').autoApprove, undefined);
});

test('the installed command prints only protocol messages, on its first run', async (t) => {
  const world = machine(t, '.cursor');
  world.ok(['install', '--yes']);
  const server = await launch(world, entryIn(world, '.cursor/mcp.json'));
  assert.match(await server.call('remember', { content: 'Invoices are queued in Redis' }), /shop/);
  assert.equal(await server.close(), 0);
});

for (const variable of ['LUMEN_HOME', 'LUMEN_DATA_DIR', 'XDG_DATA_HOME', 'XDG_CONFIG_HOME']) {
  test(`a client without ${variable} reaches the store of the shell that has it`, async (t) => {
    const world = machine(t, '.junie');
    world.env.XDG_DATA_HOME = world.path('data');
    world.env[variable] = world.path('my place');
    world.ok(['remember', 'Invoices are queued in Redis']);
    world.ok(['install', '--yes']);
    const server = await launch(world, entryIn(world, '.junie/mcp/mcp.json'));
    assert.match(await server.call('recall', { query: 'invoices' }), /Redis/);
  });
}

test('--local writes at the top of the project, in a form that a team can share', (t) => {
  const world = machine(t, '.claude');
  fs.symlinkSync(BINARY, world.path('bin/lumen'));
  world.ok(['install', '--local', '--yes'], { cwd: world.folder('shop/src') });
  assert.deepEqual(entryIn(world, 'shop/.mcp.json'), { type: 'stdio', command: 'lumen', args: ['serve'] });
  assert.deepEqual(connected(world), []);
  world.ok(['uninstall', '--local', '--yes']);
  assert.equal(world.git('shop', 'status', '--porcelain'), '');
  assert.match(world.run(['install', '--local', '--yes'], { cwd: world.home }).stderr, /project's folder/);
});

test('--local puts no copy of an ignored file where git would take it', (t) => {
  const world = machine(t, '.claude');
  const own = '{"mcpServers": {"gh": {"command": "gh", "env": {"TOKEN": "mine"}}}}';
  world.write('shop/.git/info/exclude', '.mcp.json\n.claude/settings*.json\n');
  world.write('shop/.mcp.json', own);
  assert.match(world.ok(['install', '--local', '--yes']), /has a backup in .*lumen\/backups\./);
  assert.equal(world.git('shop', 'status', '--porcelain'), '');
  fs.renameSync(world.project, world.path('moved'));
  world.ok(['uninstall', '--local', '--yes'], { cwd: 'moved' });
  assert.equal(read(world, 'moved/.mcp.json'), own);
  assert.deepEqual(fs.readdirSync(world.path('.config/lumen/backups')), []);
});

test("Cherry Studio's link holds the entry", (t) => {
  const link = new URL(machine(t, '.cherrystudio').json(['install', '--yes']).clients[0].link);
  assert.deepEqual(JSON.parse(atob(link.searchParams.get('servers'))), {
    mcpServers: { lumen: { command: fs.realpathSync(BINARY), args: ['serve', '--default-project', 'personal'] } },
  });
});

test('from WSL, a Windows client reaches Lumen and its paths are translated', async (t) => {
  const world = machine(t, 'mnt/c/Users/Zoë/.cursor');
  const standIn = (name, script) => {
    fs.chmodSync(world.write(`mnt/c/Windows/System32/${name}`, script), 0o755);
  };
  standIn(
    'cmd.exe',
    `#!${process.execPath}\nprocess.stdout.write(${JSON.stringify('C:\\Users\\Zoë\r\n')}, 'utf16le');`,
  );
  standIn('wsl.exe', '#!/bin/sh\nexport WSL_DISTRO_NAME="$2"\nshift 5\nexec "$@"');
  const system32 = world.path('mnt/c/Windows/System32');
  Object.assign(world.env, { WSL_DISTRO_NAME: 'Ubuntu', USER: 'zoe', PATH: `${world.env.PATH}:${system32}` });
  assert.deepEqual(world.json(['install', '--yes', '--no-windows']).clients, []);
  world.ok(['install', '--yes']);
  assert.deepEqual(connected(world), ['Cursor (Windows)']);

  const { command, args } = entryIn(world, 'mnt/c/Users/Zoë/.cursor/mcp.json');
  world.repo('mnt/c/src/orchard');
  const unc = `\\\\wsl.localhost\\Ubuntu${world.repo('vineyard').replaceAll('/', '\\')}`;
  for (const folder of ['C:\\src\\orchard', unc]) {
    const expanded = args.map((word) => (word.includes('workspaceFolder') ? folder : word));
    const server = await launch(world, { command, args: expanded }, { PATH: system32 });
    assert.ok((await server.call('remember', { content: 'Prune in winter' })).includes(path.win32.basename(folder)));
  }
});
