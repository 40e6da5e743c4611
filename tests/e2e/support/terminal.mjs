import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { BINARY, eventually } from './world.mjs';

/** Runs `lumen ...args` on a terminal. Each of `dialogue` is a text to wait for, and the keys to type then. */
export async function onTerminal(world, args, dialogue) {
  const command = [BINARY, ...args].map((word) => `'${word}'`).join(' ');
  const terminal = spawn('/usr/bin/script', ['-qec', command, '/dev/null'], { env: world.env, cwd: world.project });
  const ended = once(terminal, 'close');
  let screen = '';
  terminal.stdout.on('data', (bytes) => {
    screen += bytes;
  });
  for (const [awaited, keys] of dialogue) {
    await eventually(() => screen.includes(awaited));
    terminal.stdin.write(keys);
  }
  const [status] = await ended;
  return { status, screen };
}
