// Transcripts as the clients write them, in a world's home.
import fs from 'node:fs';

let clock = Date.parse('2026-08-03T09:00:00Z');

/** A time that is later at each call. */
export const tick = () => {
  clock += 1000;
  return new Date(clock).toISOString();
};

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

export const claudeLine = (cwd, type, content, more = {}) => ({
  cwd,
  type,
  message: { role: type, content },
  timestamp: tick(),
  ...more,
});

/** Appends to a transcript of Claude Code, in which the user and the assistant speak in turn. Returns its path. */
export function talk(world, texts, { cwd = world.project, name = 'session' } = {}) {
  const file = `${world.folder(`.claude/projects/${cwd.replace(/\W/g, '-')}`)}/${name}.jsonl`;
  fs.appendFileSync(file, jsonLines(texts.map((text, n) => claudeLine(cwd, n % 2 ? 'assistant' : 'user', text))));
  return file;
}
