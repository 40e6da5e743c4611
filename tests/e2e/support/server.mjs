// A `lumen serve` process, spoken to in raw JSON-RPC.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import readline from 'node:readline';

export class Server {
  #lastId = 0;
  #waiting = new Map();
  #unclaimed = [];
  #onUnclaimed = () => {};

  /** Answers the server's own requests: takes the message and returns the result, or undefined to stay silent. */
  onRequest = () => undefined;

  constructor(command, args, options) {
    this.process = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'], ...options });
    this.process.stdin.on('error', () => {});
    this.ended = once(this.process, 'close');
    this.ended.then(() => {
      for (const { reject } of this.#waiting.values()) reject(new Error('the server ended'));
    });
    // Parsing every line also checks that nothing but messages reaches the output.
    readline.createInterface({ input: this.process.stdout }).on('line', (line) => this.#receive(JSON.parse(line)));
  }

  #receive(message) {
    if (message.method) {
      const result = this.onRequest(message);
      if (result) this.send({ id: message.id, result });
    } else if (this.#waiting.has(message.id)) {
      this.#waiting.get(message.id).resolve(message);
      this.#waiting.delete(message.id);
    } else {
      this.#unclaimed.push(message);
      this.#onUnclaimed();
    }
  }

  send(message) {
    this.process.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }

  /** Sends a line as it is, and returns the next message that answers no `request`. */
  async raw(line) {
    this.process.stdin.write(Buffer.concat([Buffer.from(line), Buffer.from('\n')]));
    if (this.#unclaimed.length === 0) {
      await new Promise((resolve) => {
        this.#onUnclaimed = resolve;
      });
    }
    return this.#unclaimed.shift();
  }

  /** Returns the whole answer, with its `result` or `error`. */
  request(method, params) {
    const id = ++this.#lastId;
    this.send({ id, method, params });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  async initialize({ version = '2025-06-18', capabilities = {}, client = 'test-client' } = {}) {
    const clientInfo = { name: client, version: '1' };
    const { result } = await this.request('initialize', { protocolVersion: version, capabilities, clientInfo });
    this.send({ method: 'notifications/initialized' });
    return result;
  }

  async #tool(name, args, meta, isError) {
    const { result, error } = await this.request('tools/call', { name, arguments: args, _meta: meta });
    assert.equal(error, undefined);
    assert.equal(result.content.length, 1);
    assert.equal(result.isError ?? false, isError, result.content[0].text);
    return result.content[0].text;
  }

  /** The text of a tool call that must succeed. */
  call(name, args = {}, meta = undefined) {
    return this.#tool(name, args, meta, false);
  }

  /** The text of a tool call that must fail. */
  refused(name, args = {}) {
    return this.#tool(name, args, undefined, true);
  }

  /** Saves a memory and returns its id. */
  async save(content, fields = {}) {
    return (await this.call('remember', { content, ...fields })).match(/m_[0-9a-z]{12}/)[0];
  }

  /** Keeps its background work from seeing files that `change` has only half changed. */
  whileStopped(change) {
    this.process.kill('SIGSTOP');
    change();
    this.process.kill('SIGCONT');
  }

  /** Ends the input, and returns the exit status. */
  async close() {
    this.process.stdin.end();
    return (await this.ended)[0];
  }

  async kill(signal = 'SIGKILL') {
    this.process.kill(signal);
    return (await this.ended)[0];
  }
}
