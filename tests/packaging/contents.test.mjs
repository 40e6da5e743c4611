// What goes with the program: checksums, notices, the manual page, the formula and the Dockerfile.
import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { World } from '../e2e/support/world.mjs';
import { PACKAGES, packageFile, ROOT, run, unpackTarball } from './support.mjs';

const sha256 = (file) => hash('sha256', fs.readFileSync(file));

test('each package has its checksum', () => {
  for (const file of ['.tar.gz', '.mcpb', '.deb'].map(packageFile).filter(Boolean)) {
    assert.equal(fs.readFileSync(`${file}.sha256`, 'utf8').trim(), `${sha256(file)}  ${path.basename(file)}`);
  }
});

test('the notices hold the licence of each work', (t) => {
  const world = new World(t);
  const [, ...parts] = world
    .read(`${unpackTarball(world)}/share/doc/lumen/THIRD-PARTY-NOTICES.txt`)
    .split(/^={79}\n(.+)\n={79}\n/m);
  const textOf = (title) => parts[parts.findIndex((part, at) => at % 2 === 0 && part.includes(title)) + 1];
  for (const [title, words] of [
    ['all-MiniLM-L6-v2', /rounded to\s+8 bits.*Grant of Patent License.*END OF TERMS/s],
    ['CLI11', /Redistributions in binary form/],
    ['nlohmann/json', /Permission is hereby granted.*Florian Loitsch/s],
    ['utf8proc', /Unicode, Inc/],
    ['inter', /SIL OPEN FONT LICENSE Version 1\.1/],
    ['d3-ease', /Robert Penner/],
    ['lucide', /ISC License.*Cole Bemis/s],
    ...(process.platform === 'linux' ? [['GNU C Library', /GNU LESSER GENERAL PUBLIC LICENSE/]] : []),
  ]) {
    assert.match(textOf(title), words, title);
  }
});

test('the manual page is valid, and shows examples as they are typed', (t) => {
  const page = `${unpackTarball(new World(t))}/share/man/man1/lumen.1`;
  assert.equal(run('mandoc', ['-Tlint', '-Wwarning', page]), '');
  const text = run('mandoc', ['-Tutf8', page]).replace(/.[\b]/g, '');
  assert.ok(text.includes(`echo '{"prompt": "Why do uploads fail?"}' | lumen hook prompt`));
  assert.ok(text.includes('lumen setup --data-dir ~/memory'));
});

test('the formula is Ruby, and names the tarball', () => {
  const formula = path.join(PACKAGES, 'lumen.rb');
  run('ruby', ['-c', formula]);
  const tarball = packageFile('.tar.gz');
  assert.match(
    fs.readFileSync(formula, 'utf8'),
    new RegExp(`/${path.basename(tarball)}"\n.*sha256 "${sha256(tarball)}"`, 's'),
  );
});

test('the Dockerfile passes its linter', () => {
  assert.equal(
    run('node_modules/.bin/dockerfile-utils', ['lint', 'Dockerfile'], { cwd: `${ROOT}/packaging` }).trim(),
    '',
  );
});
