// The listener: names, limits, TLS, and how it starts and stops.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import { describe, test } from 'node:test';
import { filesHolding } from './support/bytes.mjs';
import { addToken, HttpServer, makeCertificate, OWNER } from './support/http.mjs';
import { BINARY, eventually, WORDS_ONLY, World } from './support/world.mjs';

async function open(server) {
  const socket = net.connect(server.port, '127.0.0.1');
  await once(socket, 'connect');
  return socket;
}

const isRefused = (server) =>
  open(server).then(
    (socket) => !socket.destroy(),
    () => true,
  );

describe('serve-http', { concurrency: true }, () => {
  test('with no token it makes one, shows it once, and keeps only its hash', async (t) => {
    const world = new World(t, WORDS_ONLY);
    const first = await HttpServer.start(world, { env: {} });
    assert.match(first.url, /^http:\/\/127\.0\.0\.1:/);
    const [token] = first.stdout.match(/lumen_[0-9a-f]{48}/);
    assert.equal((await first.get('/v1/list?project=shop', { token })).status, 200);
    assert.deepEqual(filesHolding(world.home, token), []);
    await first.kill();

    const second = await HttpServer.start(world, { env: {}, port: first.port });
    assert.doesNotMatch(second.stdout, /lumen_/);
    assert.equal((await second.get('/v1/list?project=shop', { token })).status, 200);
    assert.match(world.ok(['token', 'list']), /^owner +owner .* all projects and global memory$/m);
  });

  test("the systemd unit's command waits until Tailscale has an address, and serves there", async (t) => {
    const world = new World(t, WORDS_ONLY);
    const script = (file, body) => fs.chmodSync(world.write(file, `#!/bin/sh\n${body}\n`), 0o755);
    script('bin/tailscale', 'if [ -e ~/asked ]; then echo 127.0.0.1; else touch ~/asked; exit 1; fi');
    script('.local/bin/lumen', `echo "$@" >~/arguments; exec '${BINARY}' "$@" --port 0`);
    const unit = fs.readFileSync(new URL('../../packaging/lumen.service', import.meta.url), 'utf8');
    const [, line] = unit.match(/^ExecStart=\/bin\/sh -c '(.*)'$/m);
    const server = await HttpServer.start(world, {
      env: { LUMEN_TOKEN: OWNER, PATH: `${world.path('bin')}:${world.env.PATH}` },
      through: () => ['/bin/sh', ['-c', line.replaceAll('$$', '$').replace('%h', world.home)]],
    });
    assert.equal(world.read('arguments'), 'serve-http --host 127.0.0.1\n');
    assert.equal((await server.get('/v1/health')).status, 200);
  });

  test('the token may come from a flag or a file as editors save it', async (t) => {
    const world = new World(t, WORDS_ONLY);
    const token = 'a%41-token-with-a-percent-sign';
    for (const args of [
      ['--token', token],
      ['--token-file', world.write('token.txt', `\ufeff${token}\r\n`)],
    ]) {
      const server = await HttpServer.start(world, { args });
      assert.equal((await server.get('/v1/list?project=shop', { token })).status, 200);
      assert.equal((await server.get('/v1/list?project=shop', { token: OWNER })).status, 401);
    }
    assert.match(world.fails(1, ['serve-http', '--token-file', world.write('empty', '\n')]), /empty is empty/);
    assert.match(world.fails(1, ['serve-http', '--token-file', 'missing']), /missing/);
    assert.match(world.fails(1, ['serve-http', '--token', 'two words']), /without spaces/);
  });

  test('a second server on the same port fails, and makes no token', async (t) => {
    const world = new World(t, WORDS_ONLY);
    const { port } = await HttpServer.start(world);
    assert.match(world.fails(1, ['serve-http', '--port', String(port)]), /another program has that port/);
    assert.deepEqual(world.json(['token', 'list']).tokens, []);
  });

  test('foreign names and pages are refused, and a tailnet and a proxy let through', async (t) => {
    const world = new World(t, WORDS_ONLY);
    const server = await HttpServer.start(world, { args: ['--allow-host', 'https://Memory.example.com/'] });
    const own = `127.0.0.1:${server.port}`;
    for (const [status, host, origin] of [
      [200, own],
      [200, own, `http://${own}`],
      [200, 'LOCALHOST:1'],
      [200, '[::1]:4318'],
      [200, '100.101.102.103:4318'],
      [200, 'desk:4318'],
      [200, 'desk.tail1234.ts.net.'],
      [200, 'memory.example.com', 'https://memory.example.com'],
      [200, own, 'https://memory.example.com'],
      [403, 'other.example'],
      [403, 'other.example', 'http://other.example'],
      [403, 'localhost.other.example'],
      [403, '127.0.0.1.other.example'],
      [403, 'desk.ts.net.other.example'],
      [403, own, 'https://other.example'],
      [403, own, 'https://other.tail9999.ts.net'],
      [403, own, 'http://127.0.0.1:1'],
      [403, own, 'null'],
    ]) {
      for (const path of ['/v1/health', '/v1/list?project=shop']) {
        const answer = await server.get(path, { headers: { host, ...(origin && { origin }) } });
        assert.equal(answer.status, status, `${host} ${origin}`);
        assert.equal(answer.headers['access-control-allow-origin'], undefined);
      }
    }
  });

  test('what is past a limit is refused with the limit named', async (t) => {
    const server = await HttpServer.start(new World(t, WORDS_ONLY));
    const body = JSON.stringify({ project: 'shop', content: 'x'.repeat(5 << 20) });
    for (const headers of [{}, { 'transfer-encoding': 'chunked' }]) {
      const answer = await server.post('/v1/operations/remember', body, { headers });
      assert.deepEqual([answer.status, answer.json.error], [413, 'the body is over the limit of 4 MiB']);
    }
    const many = Object.fromEntries(Array.from({ length: 70 }, (_, at) => [`x-${at}`, '1']));
    for (const headers of [many, { 'x-long': 'x'.repeat(9000) }]) {
      const answer = await server.get('/v1/health', { headers });
      assert.equal(answer.status, 400);
      assert.match(answer.json.error, /64 headers of 8 KiB/);
    }
    const content = `a${'ñ'.repeat(40_000)}`;
    const { id } = await server.run('remember', { project: 'shop', content });
    assert.equal((await server.run('get_memory', { project: 'shop', ids: [id] })).memories[0].content, content);
    const recall = (q) => server.get(`/v1/recall?${new URLSearchParams({ project: 'shop', q })}`);
    assert.equal((await recall('ñ '.repeat(21_000))).status, 200);
    assert.match((await recall('n '.repeat(40_000))).json.error, /64 KiB/);
  });

  test('a client that never finishes its headers is cut off', async (t) => {
    const server = await HttpServer.start(new World(t, WORDS_ONLY));
    const socket = await open(server);
    socket.on('error', () => {});
    socket.write('GET /v1/health HTTP/1.1\r\nX-Slow: ');
    const drip = setInterval(() => socket.write('x'), 500);
    await new Promise((resolve) => socket.resume().on('close', resolve));
    clearInterval(drip);
    assert.equal((await server.get('/v1/health')).status, 200);
  });

  test('idle connections keep nobody out', async (t) => {
    const server = await HttpServer.start(new World(t, WORDS_ONLY));
    const idle = [];
    for (let count = 0; count < 530; count++) idle.push((await open(server)).resume());
    assert.equal((await server.get('/v1/list?project=shop')).status, 200);
    await eventually(() => idle[0].destroyed);
    assert.equal(idle.at(-1).destroyed, false);
    assert.equal(await server.kill('SIGTERM'), 0);
  });

  test('one connection carries many requests, also when they are sent together', async (t) => {
    const server = await HttpServer.start(new World(t, WORDS_ONLY));
    const socket = await open(server);
    const request = 'GET /v1/health HTTP/1.1\r\nHost: localhost\r\n';
    socket.write(`${`${request}\r\n`.repeat(150)}${request}Connection: close\r\n\r\n`);
    assert.equal((await text(socket)).match(/HTTP\/1\.1 200/g).length, 151);
  });

  test('wrong tokens lock an address out, but not the devices that have a right one', async (t) => {
    const world = new World(t, WORDS_ONLY);
    const laptop = addToken(world, 'laptop');
    const server = await HttpServer.start(world);
    const statusOf = async (token) => (await server.get('/v1/list?project=shop', { token })).status;
    for (let count = 0; count < 15; count++) assert.equal(await statusOf('one-stale-token'), 401);
    for (let count = 0; count < 9; count++) assert.equal(await statusOf(`guess-${count}`), 401);
    assert.deepEqual([await statusOf('guess'), await statusOf(OWNER), await statusOf(laptop)], [429, 429, 200]);
  });

  test('SIGTERM finishes the request in flight', async (t) => {
    const world = new World(t, WORDS_ONLY);
    const server = await HttpServer.start(world);
    const request = http.request(`${server.url}/v1/operations/remember`, {
      method: 'POST',
      headers: { authorization: `Bearer ${OWNER}`, expect: '100-continue' },
    });
    await once(request, 'continue');
    const ended = server.kill('SIGTERM');
    await eventually(() => isRefused(server));
    request.end(JSON.stringify({ project: 'notes', content: 'Sent during the shutdown' }));
    const { result } = JSON.parse(await text((await once(request, 'response'))[0]));
    assert.equal(await ended, 0);
    assert.deepEqual(world.listed(['--project', 'notes']), [result.id]);
  });

  test('the log names refusals, and holds no text and no token', async (t) => {
    const server = await HttpServer.start(new World(t, WORDS_ONLY));
    await server.run('remember', { project: 'shop', content: 'zebra stripes' });
    await server.get('/v1/recall?project=shop&q=zebra', { token: 'zebra-token' });
    await server.post('/mcp/zebra', {}, { token: null });
    await server.get('/zebra', { headers: { host: 'zebra.example' } });
    await server.kill('SIGTERM');
    assert.match(server.stderr, /127\.0\.0\.1 GET \/v1\/recall 401\n.* POST \/mcp\/\* 401\n.* 403\n$/);
    assert.doesNotMatch(server.stdout + server.stderr, new RegExp(`zebra|${OWNER}`));
  });

  test('TLS serves many clients at once, and a key that does not fit is refused', async (t) => {
    const world = new World(t, WORDS_ONLY);
    const { cert, key } = makeCertificate(world);
    const args = ['--tls-cert', cert, '--tls-key', key];
    const server = await HttpServer.start(world, { args, ca: world.read(cert) });
    assert.match(server.url, /^https:/);
    const save = (_, at) => server.run('remember', { project: 'notes', content: `Note ${at} ${'long '.repeat(5000)}` });
    await Promise.all(Array.from({ length: 24 }, save));
    assert.equal((await server.get('/v1/list?project=notes')).json.memories.length, 24);
    assert.equal(await server.kill('SIGTERM'), 0);

    const other = makeCertificate(world, 'other');
    assert.match(world.fails(1, ['serve-http', '--tls-cert', cert, '--tls-key', other.key]), /must be a pair/);
    assert.match(world.fails(2, ['serve-http', '--tls-cert', cert]), /both/);
  });
});
