// A scratch home in which the built binary runs as a user's would.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Server } from './server.mjs';

export const BINARY = process.env.LUMEN_BINARY ?? fileURLToPath(new URL('../../../build/lumen', import.meta.url));
export const ID = /m_[0-9a-z]{12}/;

export const idOf = (reply) => reply.match(ID)[0];
export const hitsOf = (reply) => [...reply.matchAll(/^\[(m_[0-9a-z]{12})\]/gm)].map((match) => match[1]);
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export const directly = ([program, ...args]) => [program, args];

/** For tests that search by meaning has no part in, and that are quicker without it. */
export const WORDS_ONLY = { LUMEN_MEANING: 'off' };

/** Polls until `condition` holds. The limit only keeps a broken build from hanging. */
export async function eventually(condition) {
  for (let tries = 0; !(await condition()); tries++) {
    assert.ok(tries < 1200, `never came true: ${condition}`);
    await sleep(50);
  }
}

export class World {
  /** Everything is removed, and every server stopped, when the test `t` ends. */
  constructor(t, variables = {}) {
    this.home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'lumen-e2e-')));
    this.env = { HOME: this.home, PATH: process.env.PATH, ...variables };
    this.servers = [];
    this.project = this.repo('shop');
    t.after(async () => {
      await Promise.all(this.servers.map((server) => server.kill()));
      // A large store's daily backup is a process that may still be at work here.
      spawnSync('chmod', ['-R', 'u+rwx', this.home]);
      fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 20 });
    });
  }

  path(...parts) {
    return path.resolve(this.home, ...parts);
  }

  write(file, content) {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), content);
    return this.path(file);
  }

  read(file) {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  folder(name) {
    fs.mkdirSync(this.path(name), { recursive: true });
    return this.path(name);
  }

  git(folder, ...args) {
    const settings = ['user.name=Test', 'user.email=test@example.com', 'protocol.file.allow=always'];
    const options = { cwd: this.path(folder), env: this.env, encoding: 'utf8', stdio: 'pipe' };
    return execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], options).trim();
  }

  /** A repository with one commit that no other has. */
  repo(name, remote) {
    this.git(this.folder(name), 'init', '-q', '-b', 'main');
    this.git(name, 'commit', '-q', '--allow-empty', '-m', `Start ${name} ${process.hrtime.bigint()}`);
    if (remote) this.git(name, 'remote', 'add', 'origin', remote);
    return this.path(name);
  }

  /**
   * Runs a command, by default in the project `shop`, and returns its status, stdout and stderr. `through` wraps it,
   * as the functions of namespace.mjs do.
   */
  run(args, { cwd = this.project, env = {}, through = directly, ...options } = {}) {
    const settings = { cwd: this.path(cwd), env: { ...this.env, ...env }, encoding: 'utf8', maxBuffer: 1 << 28 };
    return spawnSync(...through([BINARY, ...args]), { ...settings, ...options });
  }

  /** The output of a command that must succeed. */
  ok(args, options) {
    const result = this.run(args, options);
    assert.equal(result.status, 0, result.stderr);
    return result.stdout;
  }

  /** The error output of a command that must end with `status` and print no result. */
  fails(status, args, options) {
    const result = this.run(args, options);
    assert.equal(result.status, status, result.stdout + result.stderr);
    assert.equal(result.stdout, '');
    return result.stderr;
  }

  /** Saves a memory with `lumen remember`, and returns its id. */
  save(content, args = [], options = {}) {
    return idOf(this.ok(['remember', content, ...args], options));
  }

  /** Every field of a memory. */
  memory(id, options) {
    return this.json(['show', id], options).memories[0];
  }

  /** The ids that `lumen list` gives. */
  listed(args = [], options = {}) {
    return hitsOf(this.ok(['list', ...args], options));
  }

  json(args, options) {
    return JSON.parse(this.ok([...args, '--json'], options));
  }

  /** Imports objects as JSON Lines. */
  load(records, args = ['--no-vectors'], options = {}) {
    const input = records.map((record) => JSON.stringify(record)).join('\n');
    return this.ok(['import', '-', ...args], { input, ...options });
  }

  /** Starts `lumen serve` and sends it nothing. */
  start({ cwd = this.project, env = {}, args = [], through = directly, ...options } = {}) {
    const server = new Server(...through([BINARY, 'serve', ...args]), {
      cwd: this.path(cwd),
      env: { ...this.env, ...env },
      ...options,
    });
    this.servers.push(server);
    return server;
  }

  /** Starts `lumen serve` and opens with the legacy handshake. */
  async serve({ capabilities, client, version, ...options } = {}) {
    const server = this.start(options);
    await server.initialize({ capabilities, client, version });
    return server;
  }

  /** The file of the store of the project in `cwd`. */
  storeFile(cwd) {
    return this.json(['status'], { cwd }).project_counts.file;
  }
}
