// What the shells' scripts are told. tests/packaging tries the scripts themselves.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { WORDS_ONLY, World } from './support/world.mjs';

test('completion offers commands, flags and values, and leaves paths to the shell', (t) => {
  const world = new World(t, WORDS_ONLY);
  const offered = (typed) => world.ok(['__complete', ...typed.split(' ')]).match(/^[^\t\n]+/gm) ?? [];
  assert.deepEqual(offered('list --project '), []);
  assert.deepEqual(fs.readdirSync(world.home), ['shop']);
  world.save('x', ['--home', '../other']);
  for (const [typed, expected] of [
    ['per', ['persona']],
    ['help backup ', ['create', 'list', 'restore']],
    ['--home ../other projects re', ['remove', 'rename']],
    ['--home ../other projects merge a ', ['shop']],
    ['remember --title --c', []],
    ['remember text --c', ['--category', '--confidence', '--config-dir']],
    ['list --due --sort=u', ['--sort=updated', '--sort=used']],
    ['install --client claude', ['claude-code', 'claude-desktop']],
    ['config set --project . permissions.f', ['permissions.forget']],
    ['config set hints ', []],
    ['hook ', ['prompt', 'session-start']],
    ['nonsense ', []],
  ]) {
    assert.deepEqual(offered(typed), expected, typed);
  }
  world.fails(3, ['__complete', 'persona', 'set', 'SOUL.md', '']);
});
