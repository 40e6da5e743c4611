// integrations/claude-code, in the real Claude Code.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { CLAUDE, runClaude } from '../e2e/support/claude.mjs';
import { offline, skipWithoutNamespaces as skip } from '../e2e/support/namespace.mjs';
import { BINARY, idOf, WORDS_ONLY, World } from '../e2e/support/world.mjs';

const PLUGIN = path.join(import.meta.dirname, '../../integrations/claude-code');

test('the plugin validates and installs, and brings the tools, the brief and hints', { skip }, async (t) => {
  const world = new World(t, WORDS_ONLY);
  fs.symlinkSync(BINARY, `${world.folder('bin')}/lumen`);
  world.env.PATH = `${world.path('bin')}:${world.env.PATH}`;
  const plugin = (...args) =>
    execFileSync(...offline([CLAUDE, 'plugin', ...args]), { cwd: world.home, env: world.env, encoding: 'utf8' });

  const manifest = path.join(PLUGIN, '.claude-plugin/plugin.json');
  assert.equal(world.ok(['--version']), `lumen ${JSON.parse(fs.readFileSync(manifest)).version}\n`);
  for (const part of [PLUGIN, manifest]) assert.match(plugin('validate', '--strict', part), /passed/);
  plugin('marketplace', 'add', PLUGIN);
  plugin('install', 'lumen@lumen');

  assert.match(world.ok(['doctor']), /Claude Code \(plugin\): starts, lists \d+ tools/);
  assert.match(world.ok(['install', '--client', 'claude-code', '--yes']), /plugin is on there.*Nothing needed/s);

  world.ok(['config', 'set', 'briefTokens', '200']);
  world.save('Invoices are queued in Redis', ['--importance', '1']);
  world.load(Array.from({ length: 20 }, (_, n) => ({ content: `Prices are in cents, rule ${n}`, importance: 5 })));
  const { requests, results } = await runClaude(world, 'Are invoices queued in Redis?', {
    args: ['--allowedTools', 'mcp__plugin_lumen_lumen'],
    calls: [{ name: 'mcp__plugin_lumen_lumen__remember', input: { content: 'The logo is teal' } }],
  });
  const opening = JSON.stringify(requests[0]);
  assert.match(opening, /Lumen's brief for project shop.*Prices are in cents/);
  assert.match(opening, /may bear on this[^"]*Invoices are queued in Redis/);
  assert.equal(world.memory(idOf(results[0].text)).content, 'The logo is teal');
});
