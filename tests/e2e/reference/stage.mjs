// Gives a documented command the memories, files and servers that it speaks of.
import fs from 'node:fs';
import path from 'node:path';
import { addToken, HttpServer, OWNER } from '../support/http.mjs';
import { talk } from '../support/transcripts.mjs';
import { BINARY, idOf, WORDS_ONLY, World } from '../support/world.mjs';

const SAMPLES = path.join(import.meta.dirname, '../../samples');
const SKILL = '---\nname: release-notes\ndescription: Write release notes\n---\n\n';
const UPLOAD = Array.from({ length: 60 }, (_, n) => `export const step${n + 1} = upload(${n * 7});\n`).join('');

const copy = (world, sample, to) => fs.cpSync(path.join(SAMPLES, sample), world.path(to), { recursive: true });
const setStyle = (world, text, ...flags) => world.ok(['persona', 'set', 'STYLE.md', '-', ...flags], { input: text });

async function asAgent(world, client, tool, args) {
  const server = await world.serve({ client });
  const reply = await server.call(tool, args);
  await server.close();
  return reply;
}

async function propose(world, title) {
  const id = world.save('Uploads are limited to 10 MB.', ['--title', title]);
  world.ok(['config', 'set', 'permissions.update_memory', 'ask']);
  const content = 'Uploads are limited to 50 MB.';
  return (await asAgent(world, 'claude-code', 'update_memory', { id, content })).match(/q_\w+/)[0];
}

/** A word of an example, and what makes the real thing that takes its place. */
const STAND_INS = [
  [
    /\bm_4k2\b/,
    (world) => {
      const newest = world.listed(['--limit', '1'])[0];
      return newest ?? world.save('Rotate the keys', ['--category', 'task']);
    },
  ],
  [/\bm_9tq\b/, (world) => world.save('Keys rotate by themselves')],
  [
    /\bm_0qk\b/,
    async (world) => {
      const id = world.save('Uploads\nThe limit is 10 MB');
      await asAgent(world, 'cursor', 'update_memory', { id, importance: 5, old_text: '10', new_text: '50' });
      return id;
    },
  ],
  [/\bq_7d1\b/, (world) => propose(world, 'Upload limit')],
  [/\bq_x20\b/, (world) => propose(world, 'Size of files')],
  [/\bc_4k2\w+/, (world) => world.ok(['conversations', 'search', 'backups']).match(/c_\w+/)[0]],
  [
    /(?<=backup restore )[\d-]+/,
    (world) => world.ok(['backup', 'create', '--global']).match(/(\d{4}-\d\d-\d\dT\S+)/)[1],
  ],
  [
    /https?:\/\/\S+/,
    async (world, t) => {
      world.env.LUMEN_TOKEN = OWNER;
      return (await HttpServer.start(new World(t, WORDS_ONLY))).url;
    },
  ],
  [/(?<=lumen (serve-http|ui))/, () => ' --port 0'],
];

/** What a line says, and what must then be there before it runs. */
const NEEDS = [
  [/src\/upload\.ts/, (world) => world.write('shop/src/upload.ts', UPLOAD)],
  [
    /after someone has edited/,
    (world) => world.write('shop/src/upload.ts', `// a\n// b\n// c\n${UPLOAD.replace('step45', 'wait();\nstep45')}`),
  ],
  [/\b(steps\.md|soul\.md|leaked\.txt)/, (world, [file]) => world.write(`shop/${file}`, 'Tag, then push\n')],
  [/docs\/(decisions|memory)/, (world, [folder]) => copy(world, 'adr/nygard', `shop/${folder}`)],
  [/engram\.db|^lumen import( +#.*)?$/, (world) => copy(world, 'engram/engram.db', '.engram/engram.db')],
  [/~\/(code|\.config\/fish)/, (world, [, folder]) => [folder, 'work'].map((name) => world.folder(name))],
  [/skill add \.\//, (world) => world.write('shop/release-notes/SKILL.md', SKILL)],
  [/skill add ~/, (world) => world.write('.claude/skills/release-notes/SKILL.md', SKILL)],
  [/skill (?!add)/, (world) => ['a', 'b'].map((text) => world.ok(['skill', 'add', '-'], { input: SKILL + text }))],
  [/persona (history|diff|revert|export)/, (world) => ['a', 'b', 'c'].map((text) => setStyle(world, text))],
  [/persona remove/, (world) => setStyle(world, 'a', '--project', '.')],
  [/persona import ~/, (world) => world.write('persona/STYLE.md', 'Be brief')],
  [
    /< persona\.json/,
    (world) => {
      setStyle(world, 'a');
      world.write('shop/persona.json', world.ok(['persona', 'export']));
    },
  ],
  [
    /\b(?:--project|move \S+|rename|merge|remove) (api|scratch|shop-old)\b|--project (scratch)/,
    (world, [, name, flagged]) => world.save('Ship on Tuesdays', [], { cwd: world.repo(name ?? flagged) }),
  ],
  [/ shop\b|backup restore$|^lumen (undo|erase|export|reset)|--project \./, (world) => world.save('Tag, then push')],
  [/backup restore$/, (world) => world.ok(['backup', 'create'])],
  [/backup restore .*--global/, (world) => world.save('Be brief', [], { cwd: world.home })],
  [/move \S+ global/, (world) => world.ok(['init', '--allow-global'])],
  [
    /restore m_4k2/,
    (world, _, stage) => {
      const id = idOf(world.ok(['remember', 'Rotate the keys']));
      world.ok(['edit', id, '--append', 'Monthly']);
      world.ok(['forget', id]);
      stage.standIns.set('m_4k2', id);
    },
  ],
  [/undo --(run|client)/, (world) => asAgent(world, 'cursor', 'remember', { content: 'The logo is teal' })],
  [/undo --import/, (world) => world.load([{ content: 'The logo is teal' }])],
  [/review( list)?$/, (world) => propose(world, 'Upload limit')],
  [/uplods/, (world) => world.save('Uploads are limited to 50 MB')],
  [/token revoke (\S+)/, (world, [, name]) => addToken(world, name)],
  [/lumen (un)?install/, (world) => world.folder('.cursor')],
  [/lumen uninstall/, (world) => world.ok(['install', '--yes'])],
  [
    /conversations (search|show|index|disable)/,
    (world) => {
      talk(world, ['We decided to keep the backups for ninety days']);
      world.ok(['conversations', 'enable']);
    },
  ],
];

// Programs that examples name beside Lumen. Another machine is another home.
const HELPERS = {
  lumen: `exec '${BINARY}' "$@"`,
  editor: 'sed -i "s/^description: *$/description: Write notes/" "$1" && echo "Be brief." >>"$1"',
  tailscale: 'echo 127.0.0.1',
  ssh: 'export HOME="$HOME/$1"; shift; mkdir -p "$HOME"; cd; exec "$@"',
};

export class Stage {
  standIns = new Map();
  #met = new Set();

  constructor(t, variables) {
    this.t = t;
    this.world = new World(t, { ...variables, EDITOR: 'editor', SHELL: 'bash' });
    for (const [name, script] of Object.entries(HELPERS)) {
      fs.chmodSync(this.world.write(`bin/${name}`, `#!/bin/sh\n${script}\n`), 0o755);
    }
    this.world.env.PATH = `${this.world.path('bin')}:${this.world.env.PATH}`;
  }

  /** Returns the line as it can be run. */
  async prepare(line) {
    for (const [pattern, make] of NEEDS) {
      const match = line.match(pattern);
      if (match && !this.#met.has(pattern)) {
        this.#met.add(pattern);
        await make(this.world, match, this);
      }
    }
    let runnable = line;
    for (const [pattern, make] of STAND_INS) {
      const word = line.match(pattern)?.[0];
      if (word === undefined) continue;
      if (!this.standIns.has(word)) this.standIns.set(word, await make(this.world, this.t));
      runnable = runnable.replace(pattern, this.standIns.get(word));
    }
    return runnable;
  }
}
