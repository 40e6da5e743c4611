// The Hermes provider, inside the real hermes-agent package and against a real server.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { addToken, besideServer } from './support/http.mjs';
import { offline, skipWithoutNamespaces as skip } from './support/namespace.mjs';
import { hitsOf, idOf, World } from './support/world.mjs';

const HOST = fileURLToPath(new URL('support/hermes.py', import.meta.url));
const PLUGIN = fileURLToPath(new URL('../../integrations/hermes-agent/lumen', import.meta.url));

function install(t) {
  assert.ok(process.env.HERMES_PYTHON, './dev e2e provides HERMES_PYTHON');
  const world = new World(t);
  fs.cpSync(PLUGIN, world.path('.hermes/plugins/lumen'), { recursive: true });
  const LUMEN_TOKEN = addToken(world, 'hermes');
  const hermes = (steps, { options, env, launcher = besideServer } = {}) => {
    const host = [process.env.HERMES_PYTHON, HOST, JSON.stringify([{ platform: 'cli', ...options }, steps])];
    const settings = { cwd: world.home, env: { ...world.env, LUMEN_TOKEN, ...env }, stdio: 'pipe' };
    return JSON.parse(execFileSync(...offline([...launcher, ...host]), settings));
  };
  return { world, hermes };
}

const tool = (name, args = {}) => ['handle_tool_call', name, args];

test('Hermes saves, recalls and corrects, and is given what bears on a prompt', { skip }, (t) => {
  const { world, hermes } = install(t);
  const env = { LUMEN_PROJECT: 'shop' };
  const old = world.save('Nightly backups run at 02:00 UTC');
  const [schemas, prompt, hint, silence, saved] = hermes(
    [
      ['get_all_tool_schemas'],
      ['build_system_prompt'],
      ['prefetch_all', 'When do the nightly backups run?'],
      ['prefetch_all', 'Write a limerick about a goose'],
      tool('lumen_remember', { content: 'Nightly backups run at 04:00 UTC', importance: null, project: 'other' }),
      ['sync_all', 'My cat is called Biscuit', 'Noted'],
    ],
    { env },
  );
  assert.match(prompt, /lumen_activate/);
  assert.deepEqual([hitsOf(hint), silence], [[old], '']);
  assert.ok(JSON.parse(saved).result.includes(`conflict [${old}]`));
  const id = idOf(saved);
  assert.match(world.ok(['show', id]), /token\/hermes/);

  const steps = [
    tool('lumen_supersede_memory', { old_id: old, new_id: id }),
    tool('lumen_update_memory', { id, append: 'They go to S3.' }),
    tool('lumen_get_memory', { ids: [id] }),
    tool('lumen_recall', { query: 'backup schedule' }),
    tool('lumen_activate'),
    tool('lumen_forget', { id }),
    tool('lumen_remember'),
  ];
  assert.deepEqual(steps.map(([, name]) => name).sort(), schemas.map(({ name }) => name).sort());
  const [, , shown, recalled, brief, , refused] = hermes(steps, { env }).map((reply) => JSON.parse(reply));
  assert.match(shown.result, /They go to S3/);
  assert.deepEqual([hitsOf(recalled.result), hitsOf(brief.result)], [[id], [id]]);
  assert.match(refused.error, /content is required/);
  assert.deepEqual(world.listed(), []);
});

test("a gateway's users are kept apart, and only the primary agent writes", { skip }, (t) => {
  const { world, hermes } = install(t);
  const save = tool('lumen_remember', { content: 'Prefers green tea' });
  const as = (options) => ({ options: { platform: 'telegram', ...options } });
  assert.match(hermes([save], as({ user_id: '1' }))[0], /Saved .* hermes-telegram-1/);
  const steps = [tool('lumen_recall', { query: 'tea', project: 'hermes-telegram-1', all_projects: true }), save];
  const [found, refused] = hermes(steps, as({ user_id: '2', agent_context: 'cron' }));
  assert.match(found, /Nothing in project hermes-telegram-2/);
  assert.match(JSON.parse(refused).error, /only the primary agent/);
  assert.equal(world.json(['projects']).projects.length, 1);
});

test('a missing server or a wrong token is an error and never an empty result', { skip }, (t) => {
  const { hermes } = install(t);
  const steps = [['prefetch_all', 'When do backups run?'], tool('lumen_recall', { query: 'backups' })];
  const [hint, down] = hermes(steps, { launcher: [] });
  assert.equal(hint, '');
  assert.match(JSON.parse(down).error, /Lumen at http:\/\/127\.0\.0\.1:4318 gave no answer/);
  assert.match(JSON.parse(hermes(steps, { env: { LUMEN_TOKEN: 'wrong' } })[1]).error, /unauthorized/);
  assert.deepEqual(hermes([['get_all_tool_schemas']], { env: { LUMEN_TOKEN: '' }, launcher: [] }), [[]]);
});
