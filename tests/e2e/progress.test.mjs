// Long jobs on a terminal.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { onTerminal } from './support/terminal.mjs';
import { World } from './support/world.mjs';

test('a long job draws a bar on a terminal and clears it, and draws none into a pipe', async (t) => {
  const world = new World(t);
  const notes = world.write(
    'notes.jsonl',
    '{"content": "Uploads are limited"}\n{"content": "Deploys are on Friday"}\n',
  );
  fs.cpSync(new URL('transcripts/claude', import.meta.url), world.path('.claude'), { recursive: true });
  for (const [args, steps] of [
    [
      ['import', notes],
      ['Importing', 'Computing vectors'],
    ],
    [['audit'], ['Reading memories', 'Comparing memories']],
    [['conversations', 'enable'], ['Reading transcripts']],
  ]) {
    const { status, screen } = await onTerminal(world, args, []);
    assert.equal(status, 0, screen);
    for (const step of steps) assert.match(screen, new RegExp(`\r${step} \\[[= ]{24}\\] +\\d+%`));
    assert.match(screen.slice(screen.lastIndexOf('%')), /\r {76}\r/);
    assert.doesNotMatch(world.run(args).stderr, /\r/);
  }
});
