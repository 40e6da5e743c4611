// Gathers the licence texts of all that the program holds: node notices.mjs BUILD_FOLDER OUTPUT
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const root = path.dirname(import.meta.dirname);
const [build, output] = process.argv.slice(2);

const read = (...parts) => fs.readFileSync(path.join(...parts), 'utf8');
const cmakeCache = read(build, 'CMakeCache.txt');
const cached = (name) => cmakeCache.match(new RegExp(`^${name}:\\w+=(.*)$`, 'm'))?.[1];

// By their names in cmake/dependencies.cmake: the title, and the package of conda-forge or Debian.
const LIBRARIES = {
  cli11: ['CLI11', 'cli11'],
  fmt: ['fmt', 'fmt'],
  highway: ['Highway', 'libhwy'],
  httplib: ['cpp-httplib', 'cpp-httplib'],
  json: ['nlohmann/json', 'nlohmann_json'],
  mbedtls: ['Mbed TLS, used under the Apache License', 'mbedtls'],
  toml: ['toml++', 'tomlplusplus'],
  utf8proc: ['utf8proc', 'libutf8proc-dev'],
  yaml: ['yaml-cpp', 'yaml-cpp-static'],
  zstd: ['Zstandard', 'zstd-static'],
};

// In the public domain; under a licence that asks for no notice in a program; in the tests only.
const WITHOUT_NOTICE = ['sqlite', 'utfcpp', 'doctest'];

/** The licence files of the first of the folders that has any. */
function licenceIn(title, folders) {
  for (const cwd of folders) {
    const names = fs.globSync('{LICENSE,LICENCE,NOTICE,copyright}*', { cwd }).sort();
    const files = names.filter((name) => fs.statSync(path.join(cwd, name)).isFile());
    if (files.length > 0) return files.map((name) => read(cwd, name).trim()).join('\n\n');
  }
  throw new Error(`There is no licence of ${title} in ${folders.join(' or ')}`);
}

/** Where the licence is of the copy that the build has found or fetched. */
function foldersOf(name, packageName) {
  const include = cached(`LUMEN_${name}_INCLUDE`);
  const fetched = path.join(build, '_deps', `${name}-src`);
  if (!include || include.endsWith('NOTFOUND')) return [fetched];
  const prefix = path.dirname(include);
  const unpacked = fs
    .globSync(`conda-meta/${packageName}-[0-9]*.json`, { cwd: prefix })
    .map((record) => path.join(JSON.parse(read(prefix, record)).extracted_package_dir, 'info/licenses'));
  return [...unpacked, path.join(prefix, 'share/doc', packageName), fetched];
}

/** Some headers hold code of others, whom the library's licence file does not name. */
function holdersInHeaders(name) {
  const cwd = cached(`LUMEN_${name}_INCLUDE`) ?? path.join(build, '_deps', `${name}-src/include`);
  const headers = { json: 'nlohmann/**/*.hpp', toml: 'toml++/**/*.h*' }[name];
  const lines = (headers ? fs.globSync(headers, { cwd }) : []).flatMap((file) =>
    [...read(cwd, file).matchAll(/(?:SPDX-FileCopyrightText:|Copyright \(c\)) (.+)/g)].map(([, who]) => who),
  );
  return [...new Set(lines)]
    .sort()
    .map((who) => `Copyright (c) ${who}\n`)
    .join('');
}

function libraries() {
  const calls = read(root, 'cmake/dependencies.cmake').matchAll(/^ *lumen_(?:fetch|\w+_library)\((\w+)/gm);
  const names = new Set([...calls].map(([, name]) => name)).difference(new Set(WITHOUT_NOTICE));
  return [...names].sort().map((name) => {
    if (!LIBRARIES[name]) throw new Error(`Add the library ${name} to ${import.meta.filename}`);
    const [title, packageName] = LIBRARIES[name];
    return [title, `${licenceIn(title, foldersOf(name, packageName))}\n\n${holdersInHeaders(name)}`];
  });
}

function dashboardPackages() {
  return Object.entries(JSON.parse(read(root, 'ui/package-lock.json')).packages)
    .filter(([folder, { dev }]) => folder && !dev && !folder.includes('@types/'))
    .map(([folder, { version }]) => {
      const title = `${folder.split('node_modules/').at(-1)} ${version}`;
      return [`${title}, in the dashboard`, licenceIn(title, [path.join(root, 'ui', folder)])];
    });
}

/** The model's repository names its licence and has no copy of it, so the text is that of a library. */
function model(sections) {
  const [apache] = sections
    .flat()
    .join('\n')
    .match(/ *Apache License\s+Version 2\.0, January.*?END OF TERMS AND CONDITIONS/s);
  const [, origin] = read(root, 'NOTICE.md').match(/^## The model\n+(.*?)\n+## /ms);
  return ['The model all-MiniLM-L6-v2', `${origin}\n\n${apache}`];
}

function staticRuntime() {
  if (process.platform !== 'linux' || cached('LUMEN_STATIC') !== 'ON') return [];
  const compile = (args, input) => execFileSync(cached('CMAKE_CXX_COMPILER'), args, { input, encoding: 'utf8' }).trim();
  const version = compile(['-E', '-P', '-include', 'features.h', '-xc', '-'], '__GLIBC__ __GLIBC_MINOR__');
  const sysroot = compile(['-print-sysroot']) || '/';
  const places = '{licenses/glibc/{COPYING.LIB,LICENSES},doc/libc6/copyright,common-licenses/LGPL-2.1}';
  const texts = fs
    .globSync(`usr/share/${places}`, { cwd: sysroot })
    .sort()
    .map((file) => read(sysroot, file));
  if (texts.length === 0) throw new Error(`There is no licence of the GNU C Library under ${sysroot}`);
  const terms = `It is linked in unchanged. Its source is at https://sourceware.org/glibc/. To use another version of it,
build Lumen from its source against that version, or with -DLUMEN_STATIC=OFF.`;
  return [[`The GNU C Library ${version.replace(' ', '.')}`, [terms, ...texts].join('\n\n')]];
}

const sections = [...libraries(), ...dashboardPackages(), ...staticRuntime()];
const rule = '='.repeat(79);
const parts = [model(sections), ...sections].map(([title, text]) => `${rule}\n${title}\n${rule}\n\n${text.trim()}\n`);
const opening = `The program lumen holds the following work of others. It also holds SQLite, which is in the public domain,
and UTF8-CPP and GCC's runtime libraries, whose licences ask for no notice in a program.\n`;
fs.writeFileSync(output, [opening, ...parts].join('\n'));
