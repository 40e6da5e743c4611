// Servers that keep saving while a command rearranges the stores under them.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { BINARY, eventually, idOf } from './world.mjs';

/**
 * Runs `lumen ARGS` while each writer, given as { cwd, scope }, saves without a pause. Returns for each the ids that
 * were acknowledged, those among them that were asked for after the command ended, and the errors.
 */
export async function writeDuring(world, writers, args, options = {}) {
  let phase = 'before';
  const logs = writers.map(() => ({ saved: [], after: [], errors: [] }));
  const loops = writers.map(async ({ cwd, scope }, number) => {
    const server = await world.serve({ cwd, env: { LUMEN_MEANING: 'off' } });
    const log = logs[number];
    for (let count = 0; phase !== 'stop'; count++) {
      const askedIn = phase;
      const note = { content: `Writer ${number} saved note ${count}`, scope };
      const { result } = await server.request('tools/call', { name: 'remember', arguments: note });
      const text = result.content[0].text;
      if (result.isError) log.errors.push(text);
      else log.saved.push(idOf(text));
      if (!result.isError && askedIn === 'after') log.after.push(idOf(text));
    }
    assert.equal(await server.close(), 0);
  });
  try {
    await eventually(() => logs.every((log) => log.saved.length >= 5));
    await promisify(execFile)(BINARY, args, { cwd: world.path(options.cwd ?? '.'), env: world.env });
    phase = 'after';
    await eventually(() => logs.every((log) => log.after.length >= 5));
  } finally {
    phase = 'stop';
    await Promise.all(loops);
  }
  return logs;
}

/** Fails unless each of the memories can be read from `cwd`. */
export function assertStored(world, ids, cwd) {
  for (let at = 0; at < ids.length; at += 20) {
    const some = ids.slice(at, at + 20);
    const shown = world.json(['show', ...some], { cwd }).memories.map((memory) => memory.id);
    assert.deepEqual(shown, some);
  }
}
