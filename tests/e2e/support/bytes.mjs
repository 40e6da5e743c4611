// Searches files as someone who has the disk would: by their bytes.
import fs from 'node:fs';
import path from 'node:path';

/**
 * Maps the name of everything under `folder` to what `look` makes of its path. A live server renames and removes files
 * as it backs up, so when one has gone the whole folder is read again: its bytes may be under another name by now.
 */
export function survey(folder, look) {
  for (let tries = 1; ; tries++) {
    try {
      return new Map(fs.readdirSync(folder, { recursive: true }).map((name) => [name, look(path.join(folder, name))]));
    } catch (error) {
      if (error.code !== 'ENOENT' || tries === 100) throw error;
    }
  }
}

/** The files under `folder` that hold any of the texts, in any case. */
export function filesHolding(folder, ...texts) {
  const holds = (file) => {
    const bytes = fs.lstatSync(file).isFile() ? fs.readFileSync(file, 'latin1').toLowerCase() : '';
    return texts.some((text) => bytes.includes(text.toLowerCase()));
  };
  return [...survey(folder, holds)].filter(([, isHeld]) => isHeld).map(([name]) => name);
}
