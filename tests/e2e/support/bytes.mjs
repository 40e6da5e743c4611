// Searches files as someone who has the disk would: by their bytes.
import fs from 'node:fs';
import path from 'node:path';

/** The files under `folder` that hold any of the texts, in any case. */
export function filesHolding(folder, ...texts) {
  return fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name))
    .filter((file) => {
      const bytes = fs.readFileSync(file, 'latin1').toLowerCase();
      return texts.some((text) => bytes.includes(text.toLowerCase()));
    })
    .map((file) => path.relative(folder, file));
}
