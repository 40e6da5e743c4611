// What differs between platforms, tried on the program that LUMEN_BINARY names. LUMEN_EMULATOR is the command, if
// any, that runs it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { zstdCompressSync } from 'node:zlib';
import { HttpServer, makeCertificate, OWNER } from '../e2e/support/http.mjs';
import { BINARY, hitsOf, WORDS_ONLY, World } from '../e2e/support/world.mjs';

const EMULATOR = process.env.LUMEN_EMULATOR?.split(' ') ?? [];
const IS_WINDOWS = BINARY.endsWith('.exe');
const IS_WINE = IS_WINDOWS && process.platform !== 'win32';
// No single code page holds all of these.
const NAME = 'çalışma 在庫 🙂';

function through(command) {
  const [program, ...args] = [...EMULATOR, ...command];
  return [program, args];
}

class EmulatedWorld extends World {
  constructor(t, variables) {
    const { WINEPREFIX, WINEDEBUG, QEMU_LD_PREFIX, SystemRoot } = process.env;
    super(t, { LANG: 'C.UTF-8', WINEPREFIX, WINEDEBUG, QEMU_LD_PREFIX, SystemRoot, ...variables });
    Object.assign(this.env, {
      USERPROFILE: this.home,
      LUMEN_HOME: this.inside(`data ${NAME}`),
      CODEX_HOME: this.inside(`codex ${NAME}`),
    });
    this.project = this.repo(NAME);
  }

  /** A path as the program sees it. */
  inside(...parts) {
    return IS_WINE ? `Z:${this.path(...parts).replaceAll('/', '\\')}` : this.path(...parts);
  }

  run(args, options) {
    return super.run(args, { through, ...options });
  }

  start(options) {
    return super.start({ through, ...options });
  }
}

test('a server saves over stdio, and the next one recalls by meaning', async (t) => {
  const world = new EmulatedWorld(t);
  const first = await world.serve();
  const uploads = await first.save('Uploads are limited to 10 MB');
  await first.save('The footer is dark green');
  assert.equal(await first.close(), 0);

  const second = await world.serve();
  assert.equal(hitsOf(await second.call('recall', { query: 'maximum file size' }))[0], uploads);
  assert.equal(await second.close(), 0);
});

test('the standard streams carry bytes unchanged', (t) => {
  const world = new EmulatedWorld(t, WORDS_ONLY);
  // In text mode, Windows ends the input at Ctrl-Z, and puts a carriage return before each line feed.
  const input = `\x1a\n${JSON.stringify({ jsonrpc: '2.0', id: NAME, method: 'ping' })}\r\n`;
  const output = world.ok(['serve'], { input });
  assert.ok(!output.includes('\r'));
  assert.deepEqual(JSON.parse(output.trim().split('\n')[1]), { jsonrpc: '2.0', id: NAME, result: {} });
});

test('arguments, variables and paths may be in any script', (t) => {
  const world = new EmulatedWorld(t, WORDS_ONLY);
  const content = `${NAME} is "quoted", costs 5% and ends in \\`;
  const id = world.save(content);
  assert.equal(world.memory(id).content, content);
  assert.match(world.ok(['recall', '在庫']), new RegExp(`project ${NAME}.*${id}`, 's'));
  assert.ok(fs.existsSync(world.path(`data ${NAME}`, 'projects')));

  world.ok(['export', '-o', `${NAME}.json`]);
  const other = new EmulatedWorld(t, WORDS_ONLY);
  other.ok(['import', world.inside(NAME, `${NAME}.json`)]);
  assert.equal(other.memory(id).content, content);
});

test('a root that a client gives as a URI picks the project', async (t) => {
  const world = new EmulatedWorld(t, WORDS_ONLY);
  const server = await world.serve({ cwd: '.', capabilities: { roots: {} } });
  const path = world.inside(NAME).replaceAll('\\', '/').replace(/^\//, '');
  server.onRequest = () => ({ roots: [{ uri: `file:///${encodeURI(path).replace(':', '%3A')}` }] });
  assert.match(await server.call('remember', { content: 'Found by its root' }), new RegExp(`project ${NAME}`));
  assert.equal(await server.close(), 0);
});

test('a cited file is kept with forward slashes, and seen to change', (t) => {
  const world = new EmulatedWorld(t, WORDS_ONLY);
  world.write(`${NAME}/src/iade süresi.ts`, 'export const refundDays = 14;\r\n');
  world.save('Refunds take two weeks', ['--file', world.inside(NAME, 'src', 'iade süresi.ts')]);
  assert.doesNotMatch(world.ok(['recall', 'refunds']), /gone/);
  fs.rmSync(world.path(NAME, 'src/iade süresi.ts'));
  assert.match(world.ok(['recall', 'refunds']), /gone.*src\/iade süresi\.ts|src\/iade süresi\.ts.*gone/);
});

test('a running server obeys a config file that is replaced twice within a second', async (t) => {
  const world = new EmulatedWorld(t, WORDS_ONLY);
  const server = await world.serve();
  await server.save('Before the pause');
  for (const [paused, time] of [
    ['true', 1_700_000_000.25],
    ['false', 1_700_000_000.75],
  ]) {
    world.ok(['config', 'set', 'paused', paused]);
    fs.utimesSync(world.path(`data ${NAME}`, 'config.json'), time, time);
    const { result } = await server.request('tools/call', { name: 'recall', arguments: { query: 'before' } });
    assert.equal(hitsOf(result.content[0].text).length, paused === 'true' ? 0 : 1);
  }
  assert.equal(await server.close(), 0);
});

test('a store is erased from, backed up and restored while a server has it open', async (t) => {
  const world = new EmulatedWorld(t, WORDS_ONLY);
  const server = await world.serve();
  const listed = async () => hitsOf(await server.call('recall', { query: 'note' }));
  const [kept, erased] = [await server.save('A note to keep'), await server.save('Another note, on a secret')];
  world.ok(['erase', erased, '--force']);
  world.ok(['backup', 'create']);
  const backup = world.json(['backup', 'list']).backups.find(({ reason }) => reason === 'manual');
  await server.save('A note from after the backup');
  world.ok(['backup', 'restore', backup.name, '--force']);
  assert.deepEqual(await listed(), [kept]);
  assert.equal(await server.close(), 0);
});

for (const [command, staysListed] of [
  [['config', 'set', 'dataDir', '../moved'], true],
  [['projects', 'merge', NAME, 'shop'], true],
  [['projects', 'remove', NAME, '--force'], false],
  [['reset', '--force'], false],
]) {
  test(`lumen ${command.slice(0, 2).join(' ')} deletes a store, on Windows once its server has ended`, async (t) => {
    const world = new EmulatedWorld(t, WORDS_ONLY);
    world.save('In the other project', [], { cwd: 'shop' });
    const server = await world.serve();
    const id = await server.save('In the store that goes');
    const store = world.path(`data ${NAME}`, ...world.storeFile().split(/[\\/]/).slice(-3));
    if (IS_WINDOWS) {
      assert.match(world.run(command).stderr, /is in use.*Quit your agents/);
      assert.deepEqual(world.listed(), [id]);
      assert.equal(await server.close(), 0);
    }
    assert.ok(fs.existsSync(store));
    world.ok(command);
    assert.ok(!fs.existsSync(store));
    assert.equal(world.listed().includes(id), staysListed);
  });
}

test("install edits a client's file in place, and uninstall puts it back", (t) => {
  const world = new EmulatedWorld(t, WORDS_ONLY);
  const [file, before] = [`codex ${NAME}/config.toml`, '# Mine\r\nmodel = "o3"\r\n'];
  world.write(file, before);
  world.ok(['install', '--client', 'codex', '--yes']);
  assert.ok(world.read(file).startsWith(before));
  assert.match(world.read(file), /\[mcp_servers\.lumen\]\r\ncommand = ".*lumen(\.exe)?"/);
  world.ok(['uninstall', '--client', 'codex', '--yes']);
  assert.equal(world.read(file), before);
});

test('a compressed transcript is indexed and found', (t) => {
  const world = new EmulatedWorld(t, WORDS_ONLY);
  const name = 'sessions/2026/05/04/rollout-2026-05-04T12-00-00-00000000-0000-4000-8000-000000000200.jsonl';
  const transcript = fs.readFileSync(new URL(`../e2e/transcripts/codex/${name}`, import.meta.url));
  world.write(`codex ${NAME}/${name}.zst`, zstdCompressSync(transcript));
  world.ok(['conversations', 'enable']);
  assert.match(world.ok(['conversations', 'search', 'oturumlar', '--all-projects']), /Oturumlar neden kayboluyor/);
});

test('a client saves to a server over HTTPS, whose port no other server can take', async (t) => {
  const [host, desk] = [new EmulatedWorld(t, WORDS_ONLY), new EmulatedWorld(t, WORDS_ONLY)];
  const { cert, key } = makeCertificate(host, NAME.replaceAll(' ', ''));
  const args = ['--tls-cert', host.inside(cert), '--tls-key', host.inside(key)];
  const server = await HttpServer.start(host, { args, through, ca: fs.readFileSync(cert) });
  desk.ok(['connect', `https://localhost:${server.port}`, '--token', OWNER, '--ca', host.inside(cert)]);
  const id = desk.save('Sent from the desk');
  assert.deepEqual(hitsOf(host.ok(['recall', 'desk', '--all-projects'])), [id]);
  assert.match(host.fails(1, ['serve-http', '--port', String(server.port)]), /another program has that port/);
});
