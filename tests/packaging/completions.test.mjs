// Tab in the real shells, with the scripts from the tarball and with those that `lumen completion` prints.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { test } from 'node:test';
import { eventually, WORDS_ONLY, World } from '../e2e/support/world.mjs';
import { unpackTarball } from './support.mjs';

// What is typed after "lumen ", and the arguments that it becomes.
const CASES = [
  ['reme\t', 'remember'],
  ['backup rest\t', 'backup,restore'],
  ['list --categ\tdec\t', 'list,--category,decision'],
  ['list --sort=old\t', 'list,--sort=oldest'],
  ['recall --project Ann\t', "recall,--project,Ann's shop"],
  ['import note\t', 'import,notes.md'],
  ['export --output=note\t', 'export,--output=notes.md'],
];

const SHELLS = {
  bash: {
    start: 'bash --norc',
    installed: 'source ~/.local/share/bash-completion/completions/lumen',
    printed: 'eval "$(lumen completion bash)"',
  },
  zsh: {
    start: 'zsh -f',
    installed: 'fpath+=~/.local/share/zsh/site-functions; autoload compinit; compinit -u',
    printed: 'autoload compinit; compinit -u; source <(lumen completion zsh)',
  },
  fish: { start: 'fish', installed: 'true', printed: 'lumen completion fish | source' },
};

// Completes as the program does. Any other command is only written down.
const RECORDER = `#!/bin/sh
case $1 in __complete | completion) exec "$HOME/.local/bin/lumen" "$@" ;; esac
IFS=,; echo "$*" >>"$HOME/typed"`;

for (const [shell, { start, ...setups }] of Object.entries(SHELLS)) {
  for (const [source, setup] of Object.entries(setups)) {
    test(`${shell}, ${source}`, { skip: process.platform !== 'linux' && "needs util-linux's script" }, async (t) => {
      const world = new World(t, { ...WORDS_ONLY, TERM: 'dumb' });
      const prefix = unpackTarball(world);
      if (source === 'printed') fs.rmSync(`${prefix}/share/fish`, { recursive: true });
      // Without this folder, fish starts a job that reads every manual page.
      world.folder('.local/share/fish/generated_completions');
      world.save('x', [], { cwd: world.repo("Ann's shop") });
      world.write('shop/notes.md', '');
      world.write('typed', '');
      fs.chmodSync(world.write('bin/lumen', RECORDER), 0o755);
      const env = { ...world.env, PATH: `${world.path('bin')}:${world.env.PATH}` };
      const terminal = spawn('script', ['-qec', start, '/dev/null'], {
        env,
        cwd: world.project,
        stdio: ['pipe', 'ignore', 'inherit'],
      });
      const ended = once(terminal, 'close');
      world.servers.push({ kill: () => terminal.kill() && ended });

      terminal.stdin.write(`${setup}\n${CASES.map(([keys]) => `lumen ${keys}\n`).join('')}exit\n`);
      await eventually(() => terminal.exitCode !== null);
      assert.deepEqual(
        world.read('typed').trim().split('\n'),
        CASES.map(([, words]) => words),
      );
    });
  }
}
