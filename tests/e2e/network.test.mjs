// No command, nor any program that it starts, addresses another process over IP unless the user has named a server.
// strace watches each in a network namespace of its own, so that a failure of this test reaches nothing either.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { test } from 'node:test';
import { OWNER, REMOTE } from './support/http.mjs';
import { inNetworkOf, offline, skipWithoutNamespaces as skip, unplugged } from './support/namespace.mjs';
import { terminalCommand } from './support/terminal.mjs';
import { talk } from './support/transcripts.mjs';
import { BINARY, eventually, idOf, WORDS_ONLY, World } from './support/world.mjs';

// With -D the program keeps the process id, and so gets the signals.
const STRACE = 'strace -D -f -qq --seccomp-bpf -e trace=connect,sendto,sendmsg,sendmmsg'.split(' ');
const traced = (file, command) => [...STRACE, '-o', file, ...command];
const attemptsIn = (file) => fs.readFileSync(file, 'utf8').match(/^.*sa_family=AF_INET.*$/gm) ?? [];

const LINK = 'See https://docs.example/uploads and ![chart](https://images.example/a.png)';
const SKILL = `---\nname: release\ndescription: Cut a release\n---\n${LINK}\n`;

const session = (...calls) =>
  [
    { method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test' } } },
    ...calls.map(([name, args]) => ({ method: 'tools/call', params: { name, arguments: args } })),
  ]
    .map((message, id) => `${JSON.stringify({ jsonrpc: '2.0', id, ...message })}\n`)
    .join('');

/** Runs a server until it has answered a call. `meanwhile` gets its address, and a way into its network. */
async function serveOnce(world, args, meanwhile = () => {}) {
  const trace = world.path('server.trace');
  const env = { ...world.env, LUMEN_TOKEN: OWNER };
  const server = spawn(...offline(traced(trace, [BINARY, ...args, '--port', '0'])), { cwd: world.project, env });
  const ended = once(server, 'close');
  let printed = '';
  server.stdout.on('data', (bytes) => {
    printed += bytes;
  });
  try {
    await eventually(() => printed.includes('\n'));
    const [, url, key = OWNER] = printed.match(/(http:\/\/[\d.:]+)(?:\/#key=(\S+))?/);
    const beside = inNetworkOf(server.pid);
    const options = { method: 'POST', headers: { authorization: `Bearer ${key}` }, body: '{"query": "uploads"}' };
    options.headers['content-type'] = 'application/json';
    const call = `fetch('${url}/v1/operations/recall', ${JSON.stringify(options)}).then((r) => console.log(r.status))`;
    assert.equal(execFileSync(...beside([process.execPath, '-e', call]), { encoding: 'utf8' }), '200\n');
    meanwhile(url, beside);
  } finally {
    server.kill();
    await ended;
  }
  return attemptsIn(trace);
}

test('no command opens a network connection', { skip }, async (t) => {
  const world = new World(t, { EDITOR: 'sed -i s/uploads/downloads/' });
  world.git('shop', 'remote', 'add', 'origin', REMOTE);
  world.write('shop/package.json', JSON.stringify({ homepage: 'https://shop.example', scripts: { test: 'node' } }));
  world.folder('.cursor');
  talk(world, [`How large may uploads be? ${LINK}`, 'Ten megabytes']);
  const untried = new Set(world.ok(['--help']).match(/(?<=^ {2})[a-z-]+( [a-z]+)?/gm));
  const trace = world.path('trace');
  const run = (name, args = [], input = '', wrap = (command) => command) => {
    const through = (command) => unplugged(traced(trace, wrap(command)));
    const output = world.ok([...name.split(' '), ...args], { input, through });
    assert.deepEqual(attemptsIn(trace), [], name);
    untried.delete(name);
    return output;
  };

  run('setup', ['--yes']);
  run('install', ['--client', 'cursor', '--yes']);
  run('init', ['--allow-global']);
  run('completion', ['bash']);
  const id = idOf(run('remember', [`Uploads are limited. ${LINK}`, '--file', 'package.json']));
  const task = idOf(run('remember', ['Rotate the keys', '--due', 'tomorrow']));
  const newer = idOf(run('remember', ['Uploads have no limit']));
  run('recall', ['file size']);
  for (const name of ['show', 'edit', 'history', 'forget', 'restore']) run(name, [id]);
  run('done', [task]);
  run('supersede', [id, newer]);
  run('undo', ['--force']);
  run('move', [newer, 'global']);
  run('erase', [task, '--force']);
  run('hook', ['session-start'], '{}');
  run('hook', ['prompt'], '{"prompt": "How large may uploads be?"}');

  const proposals = run(
    'serve',
    [],
    session(
      ['lumen_activate', {}],
      ['recall', { query: LINK }],
      ['update_persona', { name: 'STYLE.md', content: 'Be brief' }],
      ['update_persona', { name: 'USER.md', content: LINK }],
    ),
  ).match(/q_[0-9a-z]{12}/g);
  for (const name of ['review', 'review list']) run(name);
  for (const name of ['review show', 'review approve']) run(name, [proposals[0]]);
  run('review reject', [proposals.at(-1)]);

  run('persona set', ['SOUL.md', '-'], LINK);
  run('persona export', [world.path('persona')]);
  run('persona import', [world.path('persona')]);
  run('skill add', ['-'], SKILL);
  run('skill sync');
  for (const [kind, name] of Object.entries({ persona: 'SOUL.md', skill: 'release' })) {
    run(`${kind} list`);
    for (const verb of ['show', 'edit', 'history', 'diff', 'revert', 'remove']) run(`${kind} ${verb}`, [name]);
  }
  run('persona set', ['ONBOARDING.md', '-'], '## USER.md\n- Name: Who are you?');
  run('persona onboard', [], 'Ada\n', terminalCommand);

  for (const name of ['conversations enable', 'conversations index', 'conversations']) run(name);
  run('conversations show', run('conversations search', ['uploads']).match(/c_[0-9a-z]{12}/));
  run('conversations disable', ['--force']);

  run('config set', ['briefTokens', '900']);
  for (const name of ['config get', 'config unset']) run(name, ['briefTokens']);
  for (const name of ['token add', 'token revoke']) run(name, ['laptop']);
  const plain = 'list,brief,activity,audit,config,status,doctor,projects,reindex,token list,connect,backfill';
  for (const name of [...plain.split(','), 'backup create', 'backup list']) run(name);
  run('backup restore', ['--force']);
  run('export', ['--all', '-o', world.path('all.json')]);
  run('import', [world.path('all.json')]);
  run('import', ['--yes']);
  for (const args of [['ui', '--no-open'], ['serve-http']]) {
    assert.deepEqual(await serveOnce(world, args), [], args[0]);
    untried.delete(args[0]);
  }

  world.save('Posts are Markdown', [], { cwd: world.repo('blog') });
  run('projects rename', ['blog', 'news']);
  run('projects merge', ['news', 'shop']);
  run('projects remove', ['shop', '--force']);
  run('uninstall', ['--yes']);
  run('reset', ['--force']);
  assert.deepEqual([...untried], [], 'each command of `lumen --help` must be run above');
});

test('once the user has named a server, the trace shows connections, and to that one alone', { skip }, async (t) => {
  const laptop = new World(t, { ...WORDS_ONLY, LUMEN_TOKEN: OWNER });
  const trace = laptop.path('trace');
  await serveOnce(new World(t, WORDS_ONLY), ['serve-http'], (url, beside) => {
    for (const args of [
      ['connect', url],
      ['remember', LINK],
    ]) {
      laptop.ok(args, { through: (command) => beside(traced(trace, command)) });
      const addresses = attemptsIn(trace).map((line) => line.replace(/.*htons\((\d+)\).*"([\d.]+)".*/, 'http://$2:$1'));
      assert.deepEqual([...new Set(addresses)], [url]);
    }
  });
});
