// MCP over Streamable HTTP: raw messages, the official SDKs and conformance suite, and Claude Code.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Client as Client2, StreamableHTTPClientTransport as Transport2 } from '@modelcontextprotocol/client';
import { Client as Client1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as Transport1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { runClaude } from './support/claude.mjs';
import { addToken, HttpServer, OWNER } from './support/http.mjs';
import { skipWithoutNamespaces as skip } from './support/namespace.mjs';
import { BINARY, hitsOf, idOf, WORDS_ONLY, World } from './support/world.mjs';

const CONFORMANCE = fileURLToPath(new URL('node_modules/.bin/conformance', import.meta.url));
const MODERN = '2026-07-28';

test('the project comes from the argument, the URL, a header or the token', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.save('The shop exists');
  const server = await HttpServer.start(world);
  const placeOf = async (args, options) =>
    (await server.tool('remember', { content: 'A note', ...args }, options)).text.match(/project ([^:.]*)/)[1];
  assert.equal(await placeOf({}, { path: '/mcp/my%20notes' }), 'my notes');
  assert.equal(await placeOf({}, { path: '/mcp?project=web' }), 'web');
  assert.equal(await placeOf({}, { headers: { 'x-lumen-project': 'docs' } }), 'docs');
  assert.equal(await placeOf({ project: 'Shop' }, { path: '/mcp/web' }), 'shop');
  assert.equal(await placeOf({}, { token: addToken(world, 'one', '--project', 'web') }), 'web');

  for (const [args, options, reply] of [
    [{}, {}, /no project is known/],
    [{}, { headers: { 'x-lumen-project': `\${workspaceFolder}` } }, /no project is known/],
    [{ project: 'shpo' }, {}, /no project 'shpo'; did you mean 'shop'/],
    [{ project: '/home/me/src/docs' }, {}, /did you mean 'docs'/],
  ]) {
    const { text, isError } = await server.tool('remember', { content: 'Lost', ...args }, options);
    assert.ok(isError);
    assert.match(text, reply);
  }
  assert.equal(world.json(['projects']).projects.length, 4);
});

test('each kind of message gets its status', async (t) => {
  const server = await HttpServer.start(new World(t, WORDS_ONLY));
  const ping = { jsonrpc: '2.0', id: 1, method: 'ping' };
  const _meta = { 'io.modelcontextprotocol/protocolVersion': MODERN, 'io.modelcontextprotocol/clientCapabilities': {} };
  const call = { ...ping, method: 'tools/call', params: { name: 'lumen_activate', _meta } };
  const legacy = { 'mcp-protocol-version': '2025-06-18' };
  const modern = { 'mcp-protocol-version': MODERN, 'mcp-method': 'tools/call' };
  for (const [body, headers, status, code] of [
    [ping, legacy, 200],
    [[ping, { jsonrpc: '2.0', id: 2 }], {}, 200],
    [[ping], legacy, 400, -32600],
    [{ jsonrpc: '2.0', method: 'notifications/initialized' }, legacy, 202],
    [{ jsonrpc: '2.0', id: 7, result: {} }, legacy, 202],
    ['{"id": 1, ', {}, 400, -32700],
    [{ id: 1 }, {}, 400, -32600],
    [{ ...ping, method: 'nothing' }, legacy, 200, -32601],
    [ping, { 'mcp-protocol-version': '1999-01-01' }, 400, -32602],
    [{ ...ping, params: { _meta } }, { ...modern, 'mcp-method': 'ping' }, 404, -32601],
    [call, modern, 400, -32020],
    [call, { ...modern, 'mcp-name': 'recall' }, 400, -32020],
    [call, { ...modern, ...legacy, 'mcp-name': 'lumen_activate' }, 400, -32020],
    [call, { ...modern, 'mcp-name': `=?base64?${btoa('lumen_activate')}?=` }, 200],
    [ping, { 'content-type': 'text/plain' }, 415],
  ]) {
    const answer = await server.post('/mcp', body, { headers });
    assert.deepEqual([answer.status, answer.json?.error?.code], [status, code], JSON.stringify([body, headers]));
    assert.equal(answer.headers['mcp-session-id'], undefined);
  }
  for (const method of ['GET', 'DELETE']) {
    const answer = await server.request(method, '/mcp');
    assert.deepEqual([answer.status, answer.headers.allow], [405, 'POST']);
  }
  const unsigned = await server.post(`/mcp?token=${OWNER}`, ping, { token: null });
  assert.match(unsigned.headers['www-authenticate'], /^Bearer realm="lumen", error_description=/);
  assert.match(unsigned.json.error, /lumen token add/);
  assert.match((await server.post('/mcp', ping, { token: 'wrong' })).headers['www-authenticate'], /"invalid_token"/);
  assert.equal((await server.get('/.well-known/oauth-protected-resource', { token: null })).status, 404);
});

for (const [name, Client, Transport, versionNegotiation] of [
  ['1.x', Client1, Transport1],
  ['2.x in the legacy era', Client2, Transport2, { mode: 'legacy' }],
  ['2.x in the modern era', Client2, Transport2, { mode: { pin: MODERN } }],
]) {
  test(`SDK ${name} saves and recalls over HTTP`, async (t) => {
    const server = await HttpServer.start(new World(t, WORDS_ONLY));
    const client = new Client({ name: 'sdk', version: '1' }, { capabilities: { roots: {} }, versionNegotiation });
    const requestInit = { headers: { Authorization: `Bearer ${OWNER}` } };
    await client.connect(new Transport(new URL(`${server.url}/mcp/web`), { requestInit }));
    const call = async (tool, args) => (await client.callTool({ name: tool, arguments: args })).content[0].text;
    const id = idOf(await call('remember', { content: 'Upload limit is 10 MB' }));
    assert.deepEqual(hitsOf(await call('recall', { query: 'upload' })), [id]);
    await client.close();
  });
}

// The suite cannot send a token, so this adds one and changes nothing else.
async function signingProxy(t, server) {
  const proxy = http.createServer((request, response) => {
    const headers = [...request.rawHeaders, 'Authorization', `Bearer ${OWNER}`];
    const options = { method: request.method, headers, setHost: false };
    request.pipe(
      http.request(server.url + request.url, options, (answer) => {
        answer.pipe(response.writeHead(answer.statusCode, answer.rawHeaders));
      }),
    );
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  t.after(() => proxy.close());
  return `http://127.0.0.1:${proxy.address().port}`;
}

// These need tools that only the suite's own example server has.
const EXCUSED = [
  'sep-2575-server-rejects-undeclared-capability',
  'sep-2575-missing-capability-http-400',
  'sep-2575-http-server-no-independent-requests-on-stream',
  'sep-2575-server-no-log-without-loglevel',
];
const IN_BOTH_ERAS = ['tools-list', 'dns-rebinding-protection'];
const SCENARIOS = {
  [MODERN]: [...IN_BOTH_ERAS, 'server-stateless', 'http-header-validation', 'server-sse-multiple-streams'],
  '2025-11-25': [...IN_BOTH_ERAS, 'server-initialize', 'ping'],
};

test('the official conformance scenarios pass', { concurrency: 2 }, async (t) => {
  const world = new World(t, WORDS_ONLY);
  const url = `${await signingProxy(t, await HttpServer.start(world))}/mcp/shop`;
  const excused = world.write('excused.yml', JSON.stringify({ server: EXCUSED.map((id) => `server-stateless:${id}`) }));
  const run = async (version, scenario) => {
    const args = ['server', '--url', url, '--spec-version', version, '--scenario', scenario];
    const { stdout } = await promisify(execFile)(CONFORMANCE, [...args, '--expected-failures', excused], {
      cwd: world.home,
      env: world.env,
    }).catch((error) => assert.fail(error.stdout + error.stderr));
    assert.match(stdout, /Passed: [1-9]/);
  };
  await Promise.all(
    Object.entries(SCENARIOS).flatMap(([version, scenarios]) =>
      scenarios.map((scenario) => t.test(`${scenario} in ${version}`, () => run(version, scenario))),
    ),
  );
});

// The client has a network of its own, so the server starts inside that.
const WITH_SERVER = `"$0" serve-http >server.log & server=$!
until grep -q Listening server.log; do kill -0 $server; sleep 0.02; done
trap 'kill $server' EXIT
"$@"`;

for (const [era, env] of Object.entries({ modern: {}, legacy: { MCP_PROTOCOL_NEGOTIATION: 'legacy' } })) {
  test(`Claude Code saves and recalls over HTTP, in the ${era} era`, { skip }, async (t) => {
    const world = new World(t);
    const headers = { Authorization: `Bearer ${addToken(world, 'laptop')}` };
    const lumen = { type: 'http', url: 'http://127.0.0.1:4318/mcp/billing', headers };
    const { results } = await runClaude(world, 'Note the decision', {
      env,
      launcher: ['sh', '-ec', WITH_SERVER, BINARY],
      args: ['--allowedTools', 'mcp__lumen', '--mcp-config', JSON.stringify({ mcpServers: { lumen } })],
      calls: [
        { name: 'mcp__lumen__remember', input: { content: 'Invoices are queued in Redis' } },
        { name: 'mcp__lumen__recall', input: { query: 'where do invoices wait' } },
      ],
    });
    const id = idOf(results[0].text);
    assert.deepEqual(hitsOf(results[1].text), [id]);
    assert.match(world.ok(['show', id, '--project', 'billing']), /token\/laptop/);
  });
}
