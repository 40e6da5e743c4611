// `lumen import` of other tools' stores and files.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { test } from 'node:test';
import { filesHolding } from './support/bytes.mjs';
import { counts, everything, sample } from './support/moving.mjs';
import { dataFolder, query } from './support/stores.mjs';
import { WORDS_ONLY, World } from './support/world.mjs';

// How many records each sample gives, and fields of some by the start of their title. `next` is a successor's title.
const SAMPLES = {
  'lumencore/export-1.0-all.json': [
    6,
    {
      'Sessions live in Redis': { next: 'Sessions live in Postgres', confidence: 0.8, source: 'claude-code' },
      'Sessions live in Postgres': { importance: 5, access_count: 7, created_at: '2026-06-20T14:30:00.248Z' },
      İade: { category: 'concept', tags: ['iade', 'Türkçe'], project: 'shop' },
      在庫: { category: 'task', expires_at: '2026-07-01T23:59:59.000Z' },
      'Empty body': { content: 'Empty body', expires_at: undefined },
      'Commit subjects': { project: null },
    },
  ],
  'lumencore/export-0.2-project.json': [2, { 'Prix TTC': { project: 'shop', category: 'pattern', tags: ['prix'] } }],
  'lumencore/data': [
    9,
    {
      'Sessions live in Redis': { next: 'Sessions live in Postgres', project: 'shop' },
      'Prix TTC': { project: 'lumencore-c5ef870e894c907c' },
      'Backup window': { project: 'hermes' },
      'Commit subjects': { project: null },
    },
  ],
  'engram/engram-export.json': [
    5,
    {
      'Sessions live in Redis': { category: 'decision', tags: ['architecture', 'architecture/sessions'] },
      'Prix TTC': { project: 'café', created_at: '2026-02-11T08:00:00.000Z' },
      İade: { project: null },
    },
  ],
  'engram/engram.db': [
    5,
    { 'Sessions live in Redis': { next: 'Sessions live in Postgres' }, 在庫: { state: 'active' } },
  ],
  'engram/engram-export-empty.json': [0, {}],
  'server-memory/memory.jsonl': [
    4,
    {
      Checkout_Service: {
        category: 'concept',
        tags: ['service'],
        content:
          '- Written in Go\n- Retries a payment twice,\n  then gives up\n- Checkout_Service stores_data_in Postgres\n' +
          '- Checkout_Service depends on 在庫\n- Old_Cart replaced_by Checkout_Service',
      },
    },
  ],
  'mcp-memory-service/export-script.json': [4, { İade: { tags: ['iade', 'observation'], category: 'note' } }],
  'mcp-memory-service/export-dashboard.json': [4, { 支付: { created_at: '2026-03-22T09:00:00.250Z' } }],
  'mcp-memory-service/sqlite_vec.db': [
    4,
    { 'Sessions are kept in Redis': { next: 'Sessions are kept in Postgres.', tags: ['shop', 'auth'] } },
  ],
  'mem0/get-all-library.json': [
    3,
    {
      Prefers: { created_at: '2026-01-05T09:02:03.456Z' },
      İade: { category: 'decision', confidence: 0.9 },
      在庫: { expires_at: '2026-07-31T23:59:59.000Z' },
    },
  ],
  'mem0/get-all-platform.json': [1, { 'Les prix': { tags: ['professional_details'] } }],
  'mem0/cli-list.json': [1, { 支付: { tags: ['technology'] } }],
  'mem0/mem0-export-shop-2026-07-05.md': [2, { Sessions: { category: 'decision', confidence: 0.9 } }],
  'basic-memory/notes': [
    3,
    {
      'Session Storage: Postgres': {
        category: 'decision',
        tags: ['auth', 'postgres', 'database', 'ops', 'cleanup'],
        created_at: '2026-06-19T15:00:00.000Z',
        updated_at: '2026-06-21T06:30:00.000Z',
      },
      İade: { tags: ['iade', 'türkçe'] },
      在庫: { title: '在庫', tags: ['在庫'] },
    },
  ],
  'claude-auto-memory': [
    5,
    {
      'Storage tests: use a real database, not "mocks"': {
        category: 'pattern',
        updated_at: '2026-07-26T08:00:00.125Z',
      },
      'İade: süre ve kontrol': { tags: ['project'], project: 'shop' },
      'user-profile': { tags: ['user'] },
      Notes: { content: '- The staging database resets on Mondays' },
    },
  ],
  'adr/nygard': [
    3,
    {
      'Sessions in Redis': { next: 'Sessions in Postgres', created_at: '2026-01-12T00:00:00.000Z' },
      'Sessions in Postgres': { state: 'active', category: 'decision', importance: 4 },
      İade: { state: 'superseded', superseded_by: undefined },
    },
  ],
  'adr/madr': [
    4,
    {
      'Prix hors taxes': { next: 'Prix TTC', created_at: '2025-11-03T00:00:00.000Z' },
      'Prix TTC': { next: '地域別の価格' },
      地域別: { state: 'active' },
      'Move the API': { state: 'superseded', tags: ['rejected'] },
    },
  ],
  instructions: [
    7,
    {
      Build: { category: 'pattern', content: '```sh\n# a shell comment, not a heading\nmake shop\n```' },
      Conventions: { content: '- Money is stored as integer cents.\n- 支付回调必须保持幂等。' },
      API: { content: '# API\n\nThe shop API reports errors as problem+json.\n\nApplies to: `shop/api/**/*.{ts,tsx}`' },
      'Front end: prix et devises': { category: 'pattern' },
    },
  ],
  openclaw: [5, { 'Home lab': { project: null }, 'IDENTITY.md': { kind: 'persona', project: null } }],
  hermes: [
    5,
    {
      'Release steps': { content: 'Release steps:\n1. tag\n2. check § 4 of the contract', project: null },
      'USER.md': { content: 'Prefers short answers.\n§\nTürkçe ve İngilizce yazar.' },
    },
  ],
};

const filesOf = (source) =>
  fs.statSync(source).isFile()
    ? [source]
    : fs
        .readdirSync(source, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => path.join(entry.parentPath, entry.name));

for (const [name, [count, expected]] of Object.entries(SAMPLES)) {
  test(`${name} gives its records and fields, however its files were saved, and only once`, (t) => {
    const world = new World(t, { ...WORDS_ONLY, TZ: 'Asia/Tokyo' });
    const source = world.path('from', 'data.bin');
    fs.cpSync(sample(name), source, { recursive: true });
    const bytes = () => filesOf(world.path('from')).map((file) => [file, fs.readFileSync(file)]);
    const before = bytes();

    assert.deepEqual(counts(world, [source, '--dry-run']), [count, 0, 0]);
    assert.deepEqual(world.json(['projects']).projects, []);
    const { added, change } = world.json(['import', source]);
    const records = everything(world);
    assert.deepEqual([added, records.length], [count, count]);
    for (const [start, fields] of Object.entries(expected)) {
      const record = records.find((one) => (one.title ?? one.name).startsWith(start));
      const found = { ...record, next: records.find(({ id }) => id && id === record.superseded_by)?.title };
      for (const [field, value] of Object.entries(fields)) assert.deepEqual(found[field], value, `${start}: ${field}`);
    }
    assert.deepEqual(bytes(), before);

    for (const file of filesOf(source).filter((one) => !fs.readFileSync(one, 'latin1').startsWith('SQLite'))) {
      const text = fs.readFileSync(file, 'utf8').replace(/^\uFEFF/, '');
      fs.writeFileSync(file, Buffer.from(`\uFEFF${text.replace(/\r?\n/g, '\r\n')}`, 'utf16le'));
    }
    assert.deepEqual(counts(world, [source]), [0, 0, count]);
    assert.deepEqual(everything(world), records);

    if (count === 0) return;
    world.ok(['undo', '--change', change]);
    assert.ok(everything(world).every((record) => record.state === 'trashed' || record.removed));
    assert.deepEqual(counts(world, [source]), [count, 0, 0]);
    const states = (list) => list.map((record) => [record.state, record.removed, record.superseded_by]);
    assert.deepEqual(states(everything(world)), states(records));
  });
}

function engramIn(world, file = '.engram/engram.db') {
  const database = new DatabaseSync(world.write(file, fs.readFileSync(sample('engram/engram.db'))));
  database.exec('PRAGMA journal_mode = WAL');
  return [world.path(file), database];
}

test('a changed source updates, an edit or a retirement made here stays, and a log is read', (t) => {
  const world = new World(t, WORDS_ONLY);
  const [file, engram] = engramIn(world);
  engram.prepare('UPDATE sessions SET directory = ? WHERE project = ?').run(world.project, 'shop');
  const titled = (title) => everything(world).find((record) => record.title === title);
  assert.deepEqual(counts(world, [sample('engram/engram-export.json'), '--only', 'shop']), [3, 0, 0]);
  assert.match(world.ok(['import', file]), /shop → project shop: 0 added, 1 updated, 2 already stored\n/);
  assert.equal(titled('Sessions live in Redis').state, 'superseded');
  assert.deepEqual(counts(world, [sample('engram/engram-export.json'), '--only', 'shop']), [0, 0, 3]);

  world.ok(['edit', titled('Sessions live in Postgres').id, '--append', 'Edited here']);
  world.ok(['forget', titled('在庫の引き当て').id]);
  const secret = `ghp_${'a1B2c3'.repeat(6)}`;
  engram.exec(`UPDATE observations SET content = 'Now ${secret}' WHERE id IN (4, 6)`);
  engram.exec("UPDATE observations SET deleted_at = '2026-03-01 00:00:00' WHERE id = 5");
  assert.deepEqual(counts(world, [file]), [0, 2, 3]);
  assert.match(titled('Sessions live in Postgres').content, /Edited here/);
  assert.equal(titled('在庫の引き当て').state, 'trashed');
  assert.deepEqual([titled('Prix TTC').revision, titled('Prix TTC').author.client], [2, 'engram']);
  assert.equal(everything(world).find(({ project }) => project === null).state, 'trashed');
  assert.deepEqual(filesHolding(dataFolder(world), secret), []);
  assert.match(world.fails(1, ['import', file, '--project', 'shop']), /several projects; choose one with --only/);
  engram.close();
});

test('a bad record is skipped with its position, and a source that is cut or unknown is named', (t) => {
  const world = new World(t, WORDS_ONLY);
  const rows = ['{"id": "a", "memory": "First"}', '{"id": "b", "memory": oops}', '{"id": "c", "memory": "Last"}'];
  const result = world.run(['import', '-'], { input: `{"next": "page2", "results": [\n${rows.join(',\n')}]}` });
  assert.equal(result.status, 1);
  assert.match(result.stderr, /skipped record 2, line 3: invalid JSON.*one page of mem0/s);
  assert.match(result.stdout, /^Added 2 memories/);

  world.write('notes/latin.md', Buffer.from('café', 'latin1'));
  world.write('notes/dated.md', '---\nTitle: Use: this\nCreated: 3 May\n---\nText');
  assert.match(world.run(['import', '../notes']).stderr, /latin\.md: .*save it as UTF-8\n.*dated\.md: created '3 May'/);
  assert.equal(everything(world).at(-1).title, 'Use: this');

  const blank = JSON.stringify({ sessions: [], observations: [{ id: 1, title: '', content: ' ' }] });
  assert.deepEqual(world.json(['import', '-'], { input: blank }).left_out, { empty: 1 });

  const users = JSON.stringify(['ann', 'bob'].map((user) => ({ id: user, memory: `Of ${user}`, user_id: user })));
  const many = { exportedAt: '', global: { memories: Array.from({ length: 50 }, (_, n) => ({ content: `N${n}` })) } };
  assert.match(world.run(['import', '-'], { input: JSON.stringify(many) }).stderr, /stops at 50/);
  assert.deepEqual(counts(world, ['-', '--only', 'bob'], { input: users }), [1, 0, 0]);
  for (const [input, cause] of [
    [users, /several users; choose one with --only: ann, bob/],
    [fs.readFileSync(sample('engram/engram-export.json')).subarray(0, 900), /breaks off in line \d+/],
    ['{\n"colour": "red"}', /JSON of no kind/],
    ['a,b\n1,2', /text of no kind/],
    ['{"format": "lumen", "format_version": 2, "records": []}', /version '2'.*upgrade/],
  ]) {
    assert.match(world.fails(1, ['import', '-'], { input }), cause);
  }
  assert.match(world.fails(1, ['import', dataFolder(world)]), /Lumen's own data folder/);
});

test('a note in a folder called rules is a note', (t) => {
  const world = new World(t, WORDS_ONLY);
  world.write('notes/rules/returns.md', '---\ntitle: Returns\ntype: decision\ntags: [shop]\n---\nWithin 14 days');
  world.ok(['import', '../notes']);
  const [{ title, category, tags }] = everything(world);
  assert.deepEqual([title, category, tags], ['Returns', 'decision', ['shop']]);
});

test('a file that CLAUDE.md includes is read, unless it lies outside', (t) => {
  const world = new World(t, WORDS_ONLY);
  world.write('private.md', 'Outside');
  world.write('shop/docs/style.md', '## Style\nTabs');
  const own = '<!-- lumen:begin -->\n## Memory\nCall it\n<!-- lumen:end -->';
  world.ok(['import', world.write('shop/CLAUDE.md', `@docs/style.md\n@../private.md\n${own}\n## Tests\nRun them`)]);
  assert.deepEqual(
    everything(world).map(({ title }) => title),
    ['Tests', 'Style'],
  );
});

test('with no path it finds the tools in their usual places, and imports only when told to', (t) => {
  const world = new World(t, WORDS_ONLY);
  assert.match(world.ok(['import']), /Found no other tool/);
  assert.doesNotMatch(world.ok(['install', '--client', 'cursor', '--dry-run']), /lumen import/);
  const blog = world.repo('my.blog');
  engramIn(world)[1].close();
  for (const [from, to] of [
    ['lumencore/data', '.local/share/lumencore'],
    ['mcp-memory-service/sqlite_vec.db', '.local/share/mcp-memory/sqlite_vec.db'],
    ['server-memory', '.npm/_npx/1f/node_modules/@modelcontextprotocol/server-memory/dist'],
    ['basic-memory/notes', 'basic-memory'],
    ['claude-auto-memory/projects/-home-dev-shop', `.claude/projects/${blog.replace(/[^a-zA-Z0-9]/g, '-')}`],
    ['openclaw', '.openclaw'],
    ['hermes', '.hermes'],
  ]) {
    fs.cpSync(sample(from), world.path(to), { recursive: true });
  }
  world.write('.hermes/notes.md', 'A credential');
  assert.match(world.ok(['install', '--client', 'cursor', '--dry-run']), /'lumen import' shows them/);
  assert.equal(world.ok(['import']).match(/new or changed/g).length, 8);
  assert.deepEqual(world.json(['projects']).projects, []);

  assert.equal(world.json(['import', '--yes']).imported.length, 8);
  assert.equal(world.listed(['--scope', 'project'], { cwd: blog }).length, 5);
  assert.deepEqual(filesHolding(dataFolder(world), 'A credential'), []);
  assert.ok(world.json(['import']).found.every((found) => found.new === 0));
});

test('backfill finds the folder of a project that LumenCore knew only by a hash, and joins the two', (t) => {
  const world = new World(t, WORDS_ONLY);
  const cafe = world.repo('code/work/café');
  const hash = createHash('sha256').update(cafe).digest('hex').slice(0, 16);
  const bytes = fs.readFileSync(sample('lumencore/data/projects/c5ef870e894c907c/memories.db'));
  query(world.write(`old/projects/${hash}/memories.db`, bytes), `UPDATE memories SET project_id = '${hash}'`);
  assert.match(world.ok(['import', 'old'], { cwd: world.home }), new RegExp(`project lumencore-${hash}[^]*backfill`));
  world.save('Saved since', [], { cwd: cafe });
  assert.equal(world.json(['backfill', '--dry-run']).projects[0].folder, cafe);
  assert.match(world.ok(['backfill', '../code']), /2 memories joined project café/);
  assert.equal(world.listed([], { cwd: cafe }).length, 3);
  assert.deepEqual(counts(world, ['old'], { cwd: world.home }), [0, 0, 2]);
  assert.match(world.ok(['backfill']), /No project is known only by/);
});

test("an instruction file that holds only Lumen's own block says why it adds nothing", (t) => {
  const world = new World(t, WORDS_ONLY);
  world.ok(['init']);
  const { stdout, stderr } = world.run(['import', 'AGENTS.md']);
  assert.match(stdout + stderr, /blocks that memory tools put there/);
});
