// The real Claude Code, with no login and no network, driven by a scripted model.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { offline } from './namespace.mjs';

export const CLAUDE = fileURLToPath(new URL('../node_modules/.bin/claude', import.meta.url));
const MODEL = fileURLToPath(new URL('claude-model.mjs', import.meta.url));

const textOf = (content) => (typeof content === 'string' ? content : content.map((block) => block.text).join('\n'));

/**
 * Runs `claude -p prompt ...args` with the world's home and nothing else in its environment. The model makes the
 * `calls`, each a `{ name, input }`, one a turn, and then says "Done". `launcher` is a command that runs the rest,
 * inside the same network.
 *
 * Returns the `requests` that the model was sent, and the `results` of the calls, each a `{ text, isError }`.
 */
export async function runClaude(
  world,
  prompt,
  { args = [], calls = [], cwd = world.project, env = {}, launcher = [] } = {},
) {
  const folder = world.path(cwd);
  const stateFile = world.path('.claude.json');
  const state = fs.existsSync(stateFile) ? JSON.parse(fs.readFileSync(stateFile, 'utf8')) : {};
  state.projects = { ...state.projects, [folder]: { ...state.projects?.[folder], hasTrustDialogAccepted: true } };
  fs.writeFileSync(stateFile, JSON.stringify(state));

  const { stdout } = await promisify(execFile)(
    ...offline([...launcher, process.execPath, MODEL, JSON.stringify(calls), CLAUDE, '-p', prompt, ...args]),
    { cwd: folder, env: { ...world.env, TMPDIR: world.folder('tmp'), ...env }, maxBuffer: 1 << 28 },
  );
  const requests = JSON.parse(stdout);
  assert.ok(requests.length > calls.length, 'Claude Code stopped before the script did');
  const results = requests
    .at(-1)
    .messages.flatMap((message) => message.content)
    .filter((block) => block.type === 'tool_result')
    .map((block) => ({ text: textOf(block.content), isError: block.is_error ?? false }));
  return { requests, results };
}
