// Looks into a world's databases from outside. Node's SQLite lacks Lumen's tokenizer, so the word index is closed to it.
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';

export const dataFolder = (world) => path.dirname(path.dirname(world.json(['status']).global_counts.file));

export function query(file, sql) {
  const database = new DatabaseSync(file);
  try {
    database.exec('PRAGMA busy_timeout = 60000');
    return database
      .prepare(sql)
      .all()
      .map((row) => ({ ...row }));
  } finally {
    database.close();
  }
}

/** Holds the write lock of `file` while `action` runs. */
export async function whileLocked(file, action) {
  const database = new DatabaseSync(file);
  try {
    database.exec('PRAGMA busy_timeout = 60000; BEGIN IMMEDIATE');
    return await action();
  } finally {
    database.close();
  }
}

/** What SQLite's own check finds wrong with the tables of record and their indexes. */
export const damageIn = (file) =>
  ['store', 'memories', 'revisions']
    .flatMap((table) => query(file, `PRAGMA integrity_check(${table})`))
    .filter((row) => row.integrity_check !== 'ok');
