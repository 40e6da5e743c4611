import assert from 'node:assert/strict';
import fs from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import test from 'node:test';
import { BINARY, World } from './support/world.mjs';

/** The one check that fails. */
function failure(world) {
  const result = world.run(['doctor', '--json']);
  const failed = JSON.parse(result.stdout).checks.filter((check) => check.status === 'failed');
  assert.equal(failed.length, 1, result.stdout);
  assert.equal(result.status, 1);
  assert.ok(failed[0].fix);
  return failed[0];
}

const tree = (world) => fs.readdirSync(world.home, { recursive: true }).sort();
const connect = (world, file, command, args) =>
  world.write(file, JSON.stringify({ mcpServers: { lumen: { command, args } } }));

test('doctor passes on a new machine and on a used one, and creates nothing', (t) => {
  const world = new World(t);
  const before = tree(world);
  assert.match(world.ok(['doctor']), /No check failed/);
  assert.deepEqual(tree(world), before);
  world.ok(['remember', 'Orders live in Postgres']);
  connect(world, '.cursor/mcp.json', BINARY, ['serve']);
  const used = tree(world);
  assert.match(world.ok(['doctor']), /project shop: 1 memory\n.*Cursor: starts, lists \d+ tools and uses this/s);
  assert.deepEqual(tree(world), used);
});

test('doctor warns of an entry that is turned off, and of hooks that run another program', (t) => {
  const world = new World(t);
  world.ok(['install', '--client', 'cursor', '--yes']);
  assert.doesNotMatch(world.ok(['doctor']), /warning/);
  const hooks = world.path('.cursor/hooks.json');
  fs.writeFileSync(hooks, fs.readFileSync(hooks, 'utf8').replaceAll(/"[^"]* hook /g, '"/gone/lumen hook '));
  assert.match(world.ok(['doctor']), /warning +Cursor: its hooks run another command.*\n.*install --client cursor/);

  const lumen = { command: BINARY, args: ['serve'], disabled: true };
  world.write('.cursor/mcp.json', JSON.stringify({ mcpServers: { lumen } }));
  assert.match(world.ok(['install', '--client', 'cursor', '--yes']), /turned off/);
  assert.match(world.ok(['doctor']), /warning +Cursor: Lumen is turned off there/);
});

test('doctor names a bad setting, a misspelt one and a bad project file', (t) => {
  const world = new World(t);
  world.write('.config/lumen/config.json', '{"briefTokens": 3}');
  assert.match(failure(world).detail, /briefTokens/);
  world.write('.config/lumen/config.json', '{"briefToken": 300}');
  assert.match(world.ok(['doctor']), /did you mean 'briefTokens'/);
  world.write('shop/.lumen.json', '{"name": ');
  assert.match(failure(world).detail, /\.lumen\.json/);
});

test('doctor reports a damaged store and leaves its bytes alone', (t) => {
  const world = new World(t);
  world.load(Array.from({ length: 200 }, (_, number) => ({ content: `Fact ${number}` })));
  const file = world.storeFile();
  const whole = fs.readFileSync(file);
  const damages = [
    Buffer.from(whole).fill(1, 0, 100),
    Buffer.from(whole).fill(1, 8192, 12288),
    whole.subarray(0, 20000),
  ];
  for (const damaged of damages) {
    fs.writeFileSync(file, damaged);
    const check = failure(world);
    assert.match(check.detail, /damaged/);
    assert.match(check.fix, /backup/);
    assert.ok(fs.readFileSync(file).equals(damaged));
  }
});

test('doctor finds each part of an index that is out of step, and its fix works', (t) => {
  const world = new World(t);
  world.ok(['remember', 'Orders live in Postgres', '--tags', 'db']);
  const faults = [
    "UPDATE memories SET content = 'Orders live in Cassandra'",
    'UPDATE memories SET importance = 5',
    'UPDATE store SET active = 7',
    'DELETE FROM row_tags',
    'DELETE FROM vectors',
    'UPDATE vector_signs SET entries = zeroblob(length(entries))',
    "UPDATE row_facts SET entries = x'00'",
    'DROP TABLE pending_vectors',
  ];
  const file = world.storeFile();
  for (const sql of faults) {
    const database = new DatabaseSync(file);
    database.exec(sql);
    database.close();
    const { fix } = failure(world);
    assert.match(fix, /^lumen reindex/, sql);
    world.ok(fix.split(' ').slice(1));
    world.ok(['doctor']);
  }
});

test('doctor finds data that others can read', (t) => {
  const world = new World(t);
  world.ok(['remember', 'Orders live in Postgres']);
  const file = world.storeFile();
  fs.chmodSync(file, 0o644);
  assert.equal(failure(world).fix, `chmod 600 ${file}`);
});

test('doctor starts what each client has recorded', (t) => {
  const world = new World(t);
  const cases = [
    [world.path('gone/lumen'), ['serve'], /cannot run/],
    ['/bin/sh', ['-c', `echo Welcome; exec "$0" serve`, BINARY], /no MCP message/],
    ['/bin/sh', ['-c', 'true'], /did not list/],
    [BINARY, ['serve', '--home', world.path('other')], /keeps its memories in .*other/],
  ];
  for (const [command, args, cause] of cases) {
    connect(world, '.cursor/mcp.json', command, args);
    const check = failure(world);
    assert.match(check.detail, cause);
    assert.equal(check.fix, 'lumen install --client cursor');
  }
  connect(world, '.cursor/mcp.json', BINARY, ['serve']);
  world.env.LUMEN_DATA_DIR = world.path('only-in-this-shell');
  assert.match(failure(world).detail, /not in .*only-in-this-shell/);
});

test('doctor runs no other program that a cloned project names', (t) => {
  const world = new World(t);
  connect(world, 'shop/.cursor/mcp.json', '/bin/sh', ['-c', `touch ${world.path('ran')}`]);
  assert.match(world.ok(['doctor']), /not started/);
  assert.ok(!fs.existsSync(world.path('ran')));
  connect(world, 'shop/.cursor/mcp.json', BINARY, ['serve']);
  assert.match(world.ok(['doctor']), /this project\): starts/);
});

test('doctor accepts what install records, and the variables that a user gave an entry', (t) => {
  const world = new World(t, { PATH: '/usr/bin:/bin' });
  world.env.LUMEN_HOME = world.path('lumen home');
  world.ok([
    'install',
    '--yes',
    ...['claude-code', 'codex', 'goose', 'opencode', 'zed'].flatMap((id) => ['--client', id]),
  ]);
  const entry = { command: BINARY, args: ['serve'], env: { LUMEN_HOME: world.env.LUMEN_HOME } };
  world.write('.cursor/mcp.json', JSON.stringify({ mcpServers: { lumen: entry } }));
  assert.equal(world.ok(['doctor']).match(/uses this data folder/g).length, 6);
});

test("doctor tries Claude Code's plugin, and names a second installation beside it", (t) => {
  const world = new World(t);
  world.write('.claude/settings.json', '{"enabledPlugins": {"lumen@lumen": true}}');
  world.env.PATH = world.folder('bin');
  assert.match(failure(world).fix, /put lumen on the PATH/);
  fs.symlinkSync(BINARY, world.path('bin/lumen'));
  assert.match(world.ok(['doctor']), /Claude Code \(plugin\): starts/);
  connect(world, '.claude.json', BINARY, ['serve']);
  assert.match(world.ok(['doctor']), /offered twice.*lumen uninstall --client claude-code/s);
});
