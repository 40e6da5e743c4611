// Memories that cite code: what is picked up, and what is said when the code or the branch moves on.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { hitsOf, idOf, WORDS_ONLY, World } from './support/world.mjs';

const code = (name, count = 30) =>
  Array.from({ length: count }, (_, i) => `const ${name}${i + 1} = ${i + 1};\n`).join('');
const UPLOAD = code('upload');
const EDITED = UPLOAD.replace('upload11 = 11', 'upload11 = 99');

function commit(world, folder = 'shop') {
  world.git(folder, 'add', '-A');
  world.git(folder, 'commit', '-q', '-m', 'Work');
}

function shop(t) {
  const world = new World(t, WORDS_ONLY);
  world.write('shop/src/upload.ts', UPLOAD);
  world.write('shop/src/cart.ts', code('cart'));
  commit(world);
  return world;
}

function move(world, from, to) {
  fs.mkdirSync(world.path('shop', to, '..'), { recursive: true });
  fs.renameSync(world.path('shop', from), world.path('shop', to));
}

/** Each of a memory's files, as "current src/a.ts:1-2". */
const filesOf = (world, id, options) =>
  (world.memory(id, options).files ?? []).map(
    (file) => `${file.state} ${file.path}${file.first_line ? `:${file.first_line}-${file.last_line}` : ''}`,
  );

test('changed lines are marked wherever a memory is read, until an update confirms them', async (t) => {
  const world = shop(t);
  const server = await world.serve();
  const saved = await server.call('remember', { content: 'Uploads retry three times', files: ['src/upload.ts:10-12'] });
  assert.match(saved, /^Files: src\/upload\.ts:10-12$/m);
  const id = idOf(saved);
  const prompt = JSON.stringify({ prompt: 'How many times do uploads retry?' });
  const readings = async () => [
    await server.call('recall', { query: 'uploads retry' }),
    await server.call('lumen_activate'),
    await server.call('get_memory', { ids: [id] }),
    await server.call('list_memories'),
    world.ok(['recall', 'uploads']),
    world.ok(['hook', 'prompt'], { input: prompt }),
    world.ok(['hook', 'session-start'], { input: '{}' }),
  ];
  const assertQuiet = async () => {
    for (const reply of await readings()) {
      assert.deepEqual(hitsOf(reply), [id]);
      assert.doesNotMatch(reply, /changed|gone|verify/);
    }
  };
  world.write('shop/src/upload.ts', `// Header\n\n${UPLOAD.replace('upload20 = 20', 'upload20 = 0')}`);
  await assertQuiet();
  assert.deepEqual(filesOf(world, id), ['current src/upload.ts:12-14']);

  world.write('shop/src/upload.ts', `// Header\n\n${EDITED.replace('const upload12', 'retry();\nconst upload12')}`);
  for (const reply of await readings()) {
    assert.deepEqual(hitsOf(reply), [id]);
    assert.match(reply, /changed: src\/upload\.ts:12-15/);
    assert.match(reply, /verify the memory/);
  }
  assert.equal(world.json(['recall', 'uploads']).hits[0].files[0].state, 'changed');
  assert.equal(world.memory(id).revision, 1);

  assert.match(await server.call('update_memory', { id }), /files \(revision 2\)\.\nFiles: src\/upload\.ts:12-15/);
  await assertQuiet();
  assert.match(world.ok(['edit', id, '--confirm']), /nothing changed/);
});

test('any confirmed fingerprint is current, so worktrees do not flip a memory', (t) => {
  const world = shop(t);
  const id = world.save('Uploads retry three times', ['--file', 'src/upload.ts:10-12', '--file', 'src/cart.ts']);
  world.git('shop', 'worktree', 'add', '-q', '-b', 'rework', world.path('rework'));
  world.write('rework/src/upload.ts', EDITED);
  world.git('rework', 'mv', 'src/upload.ts', 'src/send.ts');
  world.git('rework', 'rm', '-q', 'src/cart.ts');
  const there = { cwd: 'rework' };
  assert.deepEqual(filesOf(world, id, there), ['changed src/send.ts:10-12', 'gone src/cart.ts']);
  world.ok(['edit', id, '--importance', '4'], there);
  assert.deepEqual(filesOf(world, id, there), ['current src/send.ts:10-12', 'unchecked src/cart.ts']);
  assert.deepEqual(filesOf(world, id), ['current src/upload.ts:10-12', 'current src/cart.ts']);
  world.write('shop/src/upload.ts', UPLOAD.replace('upload11 = 11', 'upload11 = 7'));
  assert.equal(filesOf(world, id)[0], 'changed src/upload.ts:10-12');
});

test('paths in the text are picked up if they exist, and follow the text through edits', (t) => {
  const world = shop(t);
  world.write('shop/.gitignore', 'dist/\n');
  for (const file of ['dist/app.js', 'app/[id]/page.tsx', 'docs/Read me.md', 'Makefile', 'test/a.js', 'src/café.ts']) {
    world.write(`shop/${file}`, 'text\n');
  }
  const id = world.save(
    'Retries (see src/upload.ts:10-12) need [the cart](./src/cart.ts), `docs/Read me.md`, app/[id]/page.tsx, ' +
      'src/café.ts and the Makefile. Not dist/app.js, src/none.ts, a test, https://example.com/test/a.js or /etc/hosts.',
  );
  const others = ['src/cart.ts', 'docs/Read me.md', 'app/[id]/page.tsx', 'src/café.ts', 'Makefile'];
  assert.deepEqual(
    filesOf(world, id),
    ['src/upload.ts:10-12', ...others].map((place) => `current ${place}`),
  );

  world.write('shop/src/upload.ts', `// Header\n${UPLOAD}`);
  world.write('shop/src/cart.ts', 'Rewritten from top to bottom\n');
  world.ok(['edit', id, '--content', 'Retries are in src/upload.ts:10-12 and src/cart.ts; tests in test/.']);
  assert.deepEqual(filesOf(world, id), ['current src/upload.ts:11-13', 'current src/cart.ts', 'current test']);
  world.ok(['edit', id, '--old-text', '10-12', '--new-text', '20-21']);
  assert.ok(filesOf(world, id).includes('current src/upload.ts:20-21'));
  assert.equal(filesOf(world, id).length, 3);
  assert.deepEqual(filesOf(world, world.save('<private>src/cart.ts</private> is odd')), []);
});

test('files are named from a subfolder or absolutely, replaced, cleared, and added by saving again', (t) => {
  const world = shop(t);
  const id = world.save('Carts expire', ['--file', 'cart.ts:28-99', '--file', 'src/upload.ts#L3-L4'], {
    cwd: 'shop/src',
  });
  assert.deepEqual(filesOf(world, id), ['current src/cart.ts:28-30', 'current src/upload.ts:3-4']);
  world.ok(['edit', id, '--file', `${world.path('shop/src/cart.ts')}:5`]);
  world.write('shop/src/cart.ts', code('cart').replace('cart5 = 5', 'cart5 = 0'));
  assert.deepEqual(filesOf(world, id), ['changed src/cart.ts:5-5']);
  world.ok(['edit', id, '--file', 'none']);
  assert.deepEqual(filesOf(world, id), []);
  assert.equal(world.save('Carts expire', ['--file', 'src\\cart.ts']), id);
  assert.deepEqual(filesOf(world, id), ['current src/cart.ts']);
});

const RENAMES = {
  'moved by hand': (world) => move(world, 'src/upload.ts', 'lib/send.ts'),
  'staged in git': (world) => {
    move(world, 'src/upload.ts', 'lib/send.ts');
    world.git('shop', 'add', '-A');
  },
  'renamed twice in commits': (world) => {
    move(world, 'src/upload.ts', 'src/put.ts');
    commit(world);
    move(world, 'src/put.ts', 'lib/send.ts');
    commit(world);
  },
  'mostly rewritten, committed and then moved by hand': (world) => {
    world.write('shop/src/upload.ts', code('upload', 12) + code('other', 200));
    commit(world);
    move(world, 'src/upload.ts', 'lib/send.ts');
  },
};

for (const [how, rename] of Object.entries(RENAMES)) {
  test(`a file that is ${how} is followed, and found by its new name`, (t) => {
    const world = shop(t);
    const lines = world.save('Uploads retry three times', ['--file', 'src/upload.ts:10-12']);
    const whole = world.save('Nothing is cached in src/upload.ts');
    rename(world);
    assert.deepEqual(filesOf(world, lines), ['current lib/send.ts:10-12']);
    assert.deepEqual(filesOf(world, whole), ['current lib/send.ts']);
    assert.deepEqual(hitsOf(world.ok(['recall', '--file', 'lib/send.ts'])).sort(), [lines, whole].sort());
  });
}

test('outside git, a renamed file is known by its lines', (t) => {
  const world = new World(t, WORDS_ONLY);
  fs.rmSync(world.path('shop/.git'), { recursive: true });
  world.write('shop/package.json', '{}');
  world.write('shop/src/upload.ts', UPLOAD);
  const id = world.save('Uploads retry in src/upload.ts:10-12');
  move(world, 'src/upload.ts', 'lib/send.ts');
  world.write('shop/lib/send.ts', EDITED);
  assert.deepEqual(filesOf(world, id), ['changed lib/send.ts:10-12']);
});

test('a renamed folder is followed, and a deleted file is gone although it has a twin', (t) => {
  const world = shop(t);
  world.write('shop/old/upload.ts', UPLOAD);
  commit(world);
  const folder = world.save('All of src/ is TypeScript');
  const deleted = world.save('Do not touch old/upload.ts');
  fs.rmSync(world.path('shop/old/upload.ts'));
  assert.match(world.ok(['recall', 'touch']), /^ {2}! gone: old\/upload\.ts$/m);
  commit(world);
  move(world, 'src', 'lib');
  assert.deepEqual(filesOf(world, folder), ['current lib']);
  commit(world);
  fs.rmSync(world.path('.local/share/lumen/activity.db'));
  assert.deepEqual([...filesOf(world, folder), ...filesOf(world, deleted)], ['current lib', 'gone old/upload.ts']);
});

test('a search is made once for all processes, and a cached answer ends with the file', (t) => {
  const world = shop(t);
  const id = world.save('Uploads retry', ['--file', 'src/upload.ts:10-12', '--file', 'src/cart.ts']);
  world.git('shop', 'mv', 'src/upload.ts', 'src/send.ts');
  world.git('shop', 'rm', '-q', 'src/cart.ts');
  const writeAt = (text, seconds) => fs.utimesSync(world.write('shop/src/send.ts', text), seconds, seconds);
  writeAt(UPLOAD, 1e9);
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  fs.chmodSync(world.write('bin/git', `#!/bin/sh\necho run >> "$HOME/runs"\nexec ${git} "$@"\n`), 0o755);
  const counted = { env: { PATH: world.path('bin') } };
  const expected = ['current src/send.ts:10-12', 'gone src/cart.ts'];
  assert.deepEqual(filesOf(world, id, counted), expected);
  const runs = world.read('runs');
  // The same size and time, so only reading the file again could tell.
  writeAt(EDITED, 1e9);
  assert.deepEqual(filesOf(world, id, counted), expected);
  assert.equal(world.read('runs'), runs);
  writeAt(EDITED, 1e9 + 1);
  assert.equal(filesOf(world, id)[0], 'changed src/send.ts:10-12');
  world.ok(['erase', '--project', 'shop', '--force']);
  assert.equal(spawnSync('grep', ['-r', 'src/send.ts', world.path('.local')]).status, 1);
});

test('line endings, byte order marks and indentation change nothing; binary and huge files take no lines', (t) => {
  const world = shop(t);
  const id = world.save('Uploads retry', ['--file', 'src/upload.ts:1-3']);
  const crlf = UPLOAD.replaceAll('\n', '\r\n');
  for (const bytes of [
    crlf,
    `\ufeff${crlf}`,
    Buffer.from(`\ufeff${crlf}`, 'utf16le'),
    UPLOAD.replaceAll('const', '\tconst'),
  ]) {
    world.write('shop/src/upload.ts', bytes);
    assert.deepEqual(filesOf(world, id), ['current src/upload.ts:1-3']);
  }
  world.write('shop/logo.png', Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 10, 0xff]));
  fs.truncateSync(world.write('shop/dump.sql', 'select 1;\n'), 2 ** 32);
  assert.match(world.fails(1, ['remember', 'x', '--file', 'logo.png:1']), /not text; cite it without lines/);
  assert.match(world.fails(1, ['remember', 'x', '--file', 'dump.sql:1']), /over the limit.*without lines/);
  const both = world.save('See logo.png:1 and dump.sql:1');
  move(world, 'logo.png', 'art/mark.png');
  assert.deepEqual(filesOf(world, both), ['current art/mark.png', 'current dump.sql']);
});

test('nothing outside the project is read, and where files cannot be seen nothing is said', async (t) => {
  const world = shop(t);
  const outside = world.write('outside/upload.ts', EDITED);
  fs.symlinkSync(outside, world.path('shop/link.ts'));
  fs.symlinkSync(world.path('outside'), world.path('shop/linked'));
  fs.symlinkSync('src/cart.ts', world.path('shop/inner.ts'));
  execFileSync('mkfifo', [world.path('shop/pipe.txt')]);
  const server = await world.serve();
  for (const [file, cause] of [
    [outside, /not a path inside/],
    ['../outside/upload.ts', /not a path inside/],
    ['link.ts:1', /leads out of the project/],
    ['linked/upload.ts', /leads out of the project/],
    ['pipe.txt', /no file that Lumen may read/],
    ['src/none.ts', /there is no file or folder 'src\/none\.ts'/],
    ['src/cart.ts:31', /ends at line 30/],
    ['src/cart.ts:9-3', /names no lines/],
    ['src:1', /not a file/],
  ]) {
    assert.match(await server.refused('remember', { content: 'x', files: [file] }), cause);
  }
  assert.match(world.fails(1, ['remember', 'x', '--global', '--file', 'src/cart.ts']), /global memory cannot cite/);
  assert.deepEqual(world.listed(), []);
  assert.deepEqual(filesOf(world, world.save(`${outside} link.ts linked/upload.ts pipe.txt inner.ts:2`)), [
    'current inner.ts:2-2',
  ]);

  const id = world.save('Uploads retry', ['--file', 'src/upload.ts:10-12']);
  fs.rmSync(world.path('shop/src/upload.ts'));
  fs.symlinkSync(outside, world.path('shop/src/upload.ts'));
  assert.deepEqual(filesOf(world, id), ['unchecked src/upload.ts:10-12']);
  fs.rmSync(world.path('shop/src/upload.ts'));
  const cwd = world.repo('other');
  for (const args of [['--project', 'shop'], ['--all-projects']]) {
    const reply = world.ok(['recall', 'uploads retry', ...args], { cwd });
    assert.equal(hitsOf(reply)[0], id);
    assert.doesNotMatch(reply, /gone|changed/);
  }
  assert.match(world.ok(['recall', 'uploads retry']), /gone: src\/upload\.ts:10-12/);
});

test('a file that a sparse checkout leaves out is not gone', (t) => {
  const world = shop(t);
  const id = world.save('Carts live in src/cart.ts');
  world.git('shop', 'sparse-checkout', 'set', 'docs');
  assert.deepEqual(filesOf(world, id), ['unchecked src/cart.ts']);
});

test('an imported citation has no fingerprint until an update takes one', (t) => {
  const world = shop(t);
  world.load([{ content: 'Uploads retry', files: ['src/upload.ts:10-12', 'src/old.ts'] }]);
  const [id] = world.listed();
  assert.deepEqual(filesOf(world, id), ['unchecked src/upload.ts:10-12', 'gone src/old.ts']);
  world.ok(['edit', id, '--confirm']);
  world.write('shop/src/upload.ts', EDITED);
  assert.equal(filesOf(world, id)[0], 'changed src/upload.ts:10-12');
});

test('recall gives the memories about a file or a folder', async (t) => {
  const world = shop(t);
  world.write('shop/src-old/cart.ts', 'old\n');
  const server = await world.serve();
  const upload = await server.save('Uploads retry three times', { files: ['src/upload.ts:3'] });
  const cart = await server.save('src/cart.ts keeps prices in cents', { importance: 4 });
  const folder = await server.save('Everything in src/ is strict', { importance: 5 });
  await server.save('src-old/cart.ts keeps prices in euros');
  const about = async (args) => hitsOf(await server.call('recall', args));
  assert.deepEqual(await about({ file: 'src/upload.ts' }), [upload, folder]);
  assert.deepEqual(await about({ file: world.path('shop/src/') }), [folder, cart, upload]);
  assert.deepEqual(await about({ file: 'src', query: 'prices' }), [cart]);
  assert.deepEqual(world.listed(['--file', 'src/cart.ts']), [folder, cart]);
  assert.match(await server.call('recall', { file: 'README.md' }), /^Nothing in .* is about that path/);
  assert.match(await server.refused('recall', { file: '../x' }), /not a path inside/);
  world.git('shop', 'mv', 'src/cart.ts', 'basket.ts');
  commit(world);
  assert.deepEqual(await about({ file: 'basket.ts', query: 'cents' }), [cart]);
});

test('cautions do not push a reply past its size', async (t) => {
  const world = shop(t);
  const files = [1, 2, 3, 4].map((n) => `src/${'long-name-'.repeat(12)}${n}.ts`);
  world.load(
    Array.from({ length: 60 }, (_, n) => ({ content: `Upload note ${n}. ${'More words. '.repeat(60)}`, files })),
  );
  const server = await world.serve();
  for (const [tool, args, bytes, rest] of [
    ['recall', { query: 'upload note', limit: 50 }, 8000, /more did not fit/],
    ['list_memories', { limit: 60 }, 8000, /call again with offset/],
    ['lumen_activate', { max_tokens: 600 }, 2000, /left out/],
  ]) {
    const reply = await server.call(tool, args);
    assert.match(reply, /gone: .*, 1 more/);
    assert.match(reply, rest);
    assert.ok(Buffer.byteLength(reply) <= bytes, `${tool}: ${Buffer.byteLength(reply)}`);
  }
});

test('a memory from a side branch says so elsewhere, and names what it superseded, until the branch goes', async (t) => {
  const world = shop(t);
  const server = await world.serve();
  const old = await server.save('The queue is Redis');
  await server.save('The queue is drained nightly');
  world.git('shop', 'switch', '-q', '-c', 'try/nats');
  const id = await server.save('The queue is NATS', { supersedes: old });
  assert.doesNotMatch(await server.call('recall', { query: 'queue' }), /branch/);

  world.git('shop', 'switch', '-q', 'main');
  world.git('shop', 'pack-refs', '--all');
  await server.call('update_memory', { id, importance: 4 });
  const note = `written on branch try/nats, which is not checked out; it superseded ${old} "The queue is Redis"`;
  for (const reply of [await server.call('recall', { query: 'queue' }), world.ok(['brief']), world.ok(['show', id])]) {
    assert.equal(reply.split(note).length, 2, reply);
    assert.equal(reply.split('written on').length, 2);
  }
  assert.deepEqual(world.memory(id).superseded_there, [{ id: old, title: 'The queue is Redis' }]);
  world.git('shop', 'branch', '-D', 'try/nats');
  assert.doesNotMatch(await server.call('recall', { query: 'queue' }), /branch/);
});

test('an update keeps to the line that was edited, and not to its twin', (t) => {
  const world = new World(t, { LUMEN_MEANING: 'off' });
  const code = (value) => `fn a() {\n  return ${value};\n}\nfn b() {\n  return 3;\n}\n`;
  world.write('shop/r.rs', code(3));
  const id = world.save('a returns 3', ['--file', 'r.rs:2']);
  world.write('shop/r.rs', code(5));
  assert.match(world.ok(['edit', id, '--content', 'a returns 5']), /Files: r.rs:2$/m);
});
