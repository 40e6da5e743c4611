// Real clients read what `lumen install` wrote. Each runs with a scratch home and no network.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { offline, skipWithoutNamespaces } from './support/namespace.mjs';
import { BINARY, idOf, World } from './support/world.mjs';

const CLIENTS = fileURLToPath(new URL('node_modules/.bin', import.meta.url));
const MODEL = fileURLToPath(new URL('support/scripted-model.mjs', import.meta.url));
const MODEL_URL = 'http://127.0.0.1:8111';
const linuxOnly = { skip: skipWithoutNamespaces };

/** A world in which install has found the clients on the PATH. `files` stand for the user's own settings. */
function installed(t, files = {}, flags = []) {
  const world = new World(t, { PATH: `${CLIENTS}:${process.env.PATH}` });
  for (const [file, content] of Object.entries(files)) world.write(file, JSON.stringify(content(world)));
  world.ok(['install', '--yes', '--no-windows', ...flags]);
  return world;
}

function runClient(world, command, variables = {}) {
  const { status, stdout, stderr } = spawnSync(...offline(command), {
    cwd: world.project,
    env: { ...world.env, ...variables },
    encoding: 'utf8',
    input: '',
    timeout: 120_000,
  });
  assert.equal(status, 0, stdout + stderr);
  return { stdout, all: stripVTControlCharacters(stdout + stderr) };
}

/** Has the client's model save one memory and forget another, with nobody there to approve. */
function assertOnlyAddingIsApproved(world, command, variables) {
  const id = idOf(world.ok(['remember', 'The logo is teal']));
  const calls = [
    ['remember', { content: 'Invoices are queued in Redis' }],
    ['forget', { id }],
  ];
  const { all } = runClient(world, [process.execPath, MODEL, JSON.stringify(calls), ...command], variables);
  assert.match(all, /forget/);
  assert.match(world.ok(['list']), /Redis/, all);
  assert.match(world.ok(['list']), /teal/);
}

test('Claude Code reports Lumen connected', linuxOnly, (t) => {
  const trust = (world) => ({ projects: { [world.project]: { hasTrustDialogAccepted: true } } });
  const world = installed(t, { '.claude.json': trust });
  assert.match(runClient(world, ['claude', 'mcp', 'list']).all, /lumen.*✔ Connected/);
});

test('Gemini CLI reports Lumen connected', linuxOnly, (t) => {
  const { all } = runClient(installed(t), ['gemini', 'mcp', 'list'], { GEMINI_CLI_TRUST_WORKSPACE: 'true' });
  assert.match(all, /lumen.* - Connected/);
  assert.doesNotMatch(all, /invalid|error/i);
});

test('OpenCode reports Lumen connected', linuxOnly, (t) => {
  assert.match(runClient(installed(t), ['opencode', 'mcp', 'list']).all, /lumen connected/);
});

test('Codex parses its entry', linuxOnly, (t) => {
  const [{ name, transport }] = JSON.parse(runClient(installed(t), ['codex', 'mcp', 'list', '--json']).stdout);
  assert.deepEqual([name, transport.command, transport.args], ['lumen', fs.realpathSync(BINARY), ['serve']]);
});

test('Codex may add a memory unasked, and may not delete one', linuxOnly, (t) => {
  const provider = `model_providers.test={name="test",base_url="${MODEL_URL}/v1"}`;
  const command = ['codex', 'exec', '-c', 'model_provider=test', '-c', provider, '-m', 'test', 'Go'];
  assertOnlyAddingIsApproved(installed(t), command);
});

test('Gemini CLI may add a memory unasked, and may not delete one', linuxOnly, (t) => {
  const login = () => ({ security: { auth: { selectedType: 'gemini-api-key' } } });
  const world = installed(t, { '.gemini/settings.json': login });
  assertOnlyAddingIsApproved(world, ['gemini', '-m', 'gemini-2.5-flash', '-p', 'Go'], {
    GEMINI_API_KEY: 'test',
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    GOOGLE_GEMINI_BASE_URL: MODEL_URL,
  });
});
