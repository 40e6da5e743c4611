// A `lumen serve-http` process on a free port of the loopback, and requests to it.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { BINARY, WORDS_ONLY, World } from './world.mjs';

export const OWNER = 'owner-token-for-the-tests';

export class HttpServer {
  stdout = '';
  stderr = '';

  /** Starts one in the world's home, by default with OWNER as its token. It ends with the test. */
  static async start(world, { args = [], env = { LUMEN_TOKEN: OWNER }, port = 0, ca, through } = {}) {
    const command = [BINARY, 'serve-http', '--port', String(port), ...args];
    const server = new HttpServer();
    const [program, words] = through ? through(command) : [command[0], command.slice(1)];
    server.ca = ca;
    server.process = spawn(program, words, { cwd: world.project, env: { ...world.env, ...env } });
    server.ended = once(server.process, 'close');
    server.process.stderr.on('data', (bytes) => {
      server.stderr += bytes;
    });
    world.servers.push(server);
    server.url = await new Promise((resolve, reject) => {
      server.ended.then(() => reject(new Error(server.stderr)));
      server.process.stdout.on('data', (bytes) => {
        server.stdout += bytes;
        const url = server.stdout.match(/Listening on (\S+),/)?.[1];
        if (url) resolve(url);
      });
    });
    server.port = Number(new URL(server.url).port);
    return server;
  }

  /** Returns the `status`, `headers`, `text` and `json` of the answer. A `token` of null sends none. */
  async request(method, path, { token = OWNER, body, headers = {}, agent = false } = {}) {
    const request = (this.ca ? https : http).request(this.url + path, {
      method,
      agent,
      ca: this.ca,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
    });
    request.end(body === undefined || typeof body === 'string' ? body : JSON.stringify(body));
    const [response] = await once(request, 'response');
    request.on('error', () => {});
    const answer = await text(response);
    const json = answer ? JSON.parse(answer) : undefined;
    return { status: response.statusCode, headers: response.headers, text: answer, json };
  }

  get(path, options) {
    return this.request('GET', path, options);
  }

  post(path, body, options) {
    return this.request('POST', path, { body, ...options });
  }

  /** The result of an operation that must succeed. */
  async run(operation, args, options) {
    const answer = await this.post(`/v1/operations/${operation}`, args, options);
    assert.equal(answer.status, 200, answer.text);
    return answer.json.result;
  }

  /** One request of the legacy era, which needs no handshake here. */
  mcp(method, params, { path = '/mcp', ...options } = {}) {
    return this.post(path, { jsonrpc: '2.0', id: 1, method, params }, options);
  }

  /** The `text` of a tool's reply, and `isError`. */
  async tool(name, args, options) {
    const answer = await this.mcp('tools/call', { name, arguments: args }, options);
    assert.ok(answer.json.result, answer.text);
    return { text: answer.json.result.content[0].text, isError: answer.json.result.isError ?? false };
  }

  /** Returns the exit status. */
  async kill(signal = 'SIGKILL') {
    this.process.kill(signal);
    return (await this.ended)[0];
  }
}

/** Runs `lumen token add`, and returns the token. */
export const addToken = (world, name, ...flags) => world.ok(['token', 'add', name, ...flags]).trim();

/** Makes a self-signed certificate for the loopback, and returns the paths of `cert` and `key`. */
export function makeCertificate(world, name = 'server', names = 'DNS:localhost,IP:127.0.0.1') {
  const [cert, key] = [world.path(`${name}.crt`), world.path(`${name}.key`)];
  const args = `req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -days 2 -subj /CN=${name}`.split(' ');
  execFileSync('openssl', [...args, '-addext', `subjectAltName=${names}`, '-out', cert, '-keyout', key], {
    stdio: 'pipe',
  });
  return { cert, key };
}

/** A command that runs the rest beside a server on port 4318: for a client that has a network of its own. */
export const besideServer = [
  'sh',
  '-ec',
  `log=$(mktemp -p "$HOME")
  env -u LUMEN_TOKEN "$0" serve-http >"$log" & server=$!
  until grep -q Listening "$log"; do kill -0 $server; sleep 0.02; done
  trap 'kill $server' EXIT
  "$@"`,
  BINARY,
];

export const REMOTE = 'git@example.com:acme/shop.git';

/** Runs `lumen connect`, and returns what it prints. */
export const connect = (world, server, LUMEN_TOKEN, ...args) =>
  world.ok(['connect', server.url, ...args], { env: { LUMEN_TOKEN } });

/**
 * A `server` in the world `host`, and a function that makes another `machine`: a world whose project is a clone of
 * REMOTE, connected with a token of its own.
 */
export async function sharing(t) {
  const host = new World(t, WORDS_ONLY);
  const server = await HttpServer.start(host);
  const machine = (name, { folder = 'shop', flags = [], connects = true } = {}) => {
    const world = new World(t, WORDS_ONLY);
    world.project = world.repo(folder, REMOTE);
    if (connects) connect(world, server, addToken(host, name, ...flags));
    return world;
  };
  return { host, server, machine };
}
