import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { BINARY, eventually } from './world.mjs';

/** The command that runs `command` on a terminal. */
export function terminalCommand(command) {
  return ['/usr/bin/script', '-qec', command.map((word) => `'${word}'`).join(' '), '/dev/null'];
}

/** Runs `lumen ...args` on a terminal. Each of `dialogue` is a text to wait for, and the keys to type then. */
export async function onTerminal(world, args, dialogue) {
  const [program, ...words] = terminalCommand([BINARY, ...args]);
  const terminal = spawn(program, words, { env: world.env, cwd: world.project });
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
