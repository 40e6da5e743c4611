import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const PACKAGES = path.join(ROOT, 'build/packages');

export const run = (program, args, options) => execFileSync(program, args, { encoding: 'utf8', ...options });

/** The path of the package that ends in `suffix`, if `./dev package` has made one. */
export const packageFile = (suffix) =>
  fs.globSync(`*${suffix}`, { cwd: PACKAGES }).map((name) => path.join(PACKAGES, name))[0];

/** Unpacks the tarball as docs/packages.md says, and returns the prefix. */
export function unpackTarball(world) {
  const prefix = world.folder('.local');
  run('tar', ['-xzf', packageFile('.tar.gz'), '--strip-components=1', '-C', prefix]);
  return prefix;
}
