import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { WORDS_ONLY, World } from './support/world.mjs';

const SAMPLES = path.join(import.meta.dirname, '../samples/agent-skills');
const COPIES = ['.claude/skills', '.agents/skills'];
const skillText = (name, body = 'Steps') => `---\nname: ${name}\ndescription: Does ${name}.\n---\n\n${body}\n`;
const namesIn = (world) => world.json(['skill', 'list']).documents.map(({ name }) => name);

test('the sample skills load or fail as labelled, and are written strictly', (t) => {
  const world = new World(t, WORDS_ONLY);
  assert.doesNotMatch(world.ok(['skill', 'add', `${SAMPLES}/valid`]), /Note that/);
  const lenient = world.ok(['skill', 'add', `${SAMPLES}/lenient`]);
  assert.match(
    lenient,
    /unquoted-colon.*\nNote that its front matter is not as strict.*\n.*other-name.*\n.*calls it 'Other--Name'/,
  );
  const invalid = world.fails(1, ['skill', 'add', `${SAMPLES}/invalid`]);
  assert.match(invalid, /no-description has no description.*\n.*no-front-matter has no front matter/);
  assert.deepEqual(namesIn(world), ['extra-fields', 'iade-süreci', 'other-name', 'release-notes', 'unquoted-colon']);

  world.ok(['skill', 'sync']);
  for (const copies of COPIES) {
    for (const file of [
      'valid/release-notes/SKILL.md',
      'valid/release-notes/references/outline.md',
      'lenient/extra-fields/SKILL.md',
    ]) {
      assert.equal(world.read(`${copies}/${file.replace(/^\w+\//, '')}`), world.read(`${SAMPLES}/${file}`));
    }
    assert.match(
      world.read(`${copies}/other-name/SKILL.md`),
      /^---\nname: "other-name"\ndescription: "The name breaks three rules."\n---\n\nSteps/,
    );
    assert.match(world.read(`${copies}/unquoted-colon/SKILL.md`), /\ndescription: "Use when: a price looks wrong"\n/);
  }
  assert.doesNotMatch(new World(t, WORDS_ONLY).ok(['skill', 'add', world.path(COPIES[0])]), /Note that/);
});

test('the brief names only skills that are not synced, and bodies load on demand', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const agent = await world.serve();
  world.ok(['skill', 'add', `${SAMPLES}/valid/release-notes/SKILL.md`]);
  world.ok(['skill', 'add', `${SAMPLES}/lenient/extra-fields`]);
  const brief = await agent.call('lumen_activate');
  assert.match(
    brief,
    /get_memory by its name:\n- release-notes: Drafts the shop release notes\. Use when a version is tagged\.\nLumen/,
  );
  assert.match(
    await agent.call('get_memory', { ids: ['release-notes'] }),
    /release-notes\/references\/outline.md\n.*Follow \[the outline\]/s,
  );
  assert.ok(
    (await agent.call('get_memory', { ids: ['release-notes/references/outline.md'] })).includes(
      world.read(`${SAMPLES}/valid/release-notes/references/outline.md`),
    ),
  );
  assert.match(await agent.refused('get_memory', { ids: ['release-notes/../x'] }), /has no text file/);
  assert.match(await agent.refused('get_memory', { ids: ['release-note'] }), /did you mean 'release-notes'/);
  world.ok(['skill', 'sync']);
  assert.doesNotMatch(await agent.call('lumen_activate'), /release-notes/);
  world.ok(['skill', 'edit', 'release-notes'], { env: { EDITOR: "sed -i 's/Follow/Keep to/'" } });
  assert.match(await agent.call('lumen_activate'), /release-notes/);
  assert.match(world.ok(['skill', 'show', 'release-notes']), /Keep to.*File: references\/outline.md/s);
});

test('files are versioned with their bytes and modes, never run, and stay inside the folder', (t) => {
  const world = new World(t, WORDS_ONLY);
  const picture = Buffer.from([0x89, 0x50, 0, 0xff, 0x0d, 0x0a]);
  world.write('deploy/SKILL.md', `\ufeff${skillText('deploy').replaceAll('\n', '\r\n')}`);
  world.write('deploy/assets/logo.png', picture);
  world.write('deploy/.git/config', 'not a part of it');
  fs.chmodSync(world.write('deploy/scripts/run.sh', `#!/bin/sh\ntouch ${world.path('ran')}\n`), 0o755);
  const add = ['skill', 'add', world.path('deploy')];
  world.ok(add);
  fs.rmSync(world.path('deploy/assets'), { recursive: true });
  world.ok(add);
  assert.match(world.ok(['skill', 'diff', 'deploy']), /-File assets\/logo.png/);
  world.ok(['skill', 'revert', 'deploy']);
  assert.match(world.ok(['skill', 'history', 'deploy']), /Revision 3, edited/);
  world.ok(['skill', 'sync']);
  const copy = world.path(COPIES[1], 'deploy');
  assert.deepEqual(fs.readdirSync(copy).sort(), ['.lumen-sync.json', 'SKILL.md', 'assets', 'scripts']);
  assert.deepEqual(fs.readFileSync(`${copy}/assets/logo.png`), picture);
  assert.equal(world.read(`${copy}/SKILL.md`), skillText('deploy'));
  assert.ok(fs.statSync(`${copy}/scripts/run.sh`).mode & 0o100);
  assert.ok(!fs.existsSync(world.path('ran')));

  fs.symlinkSync(world.write('private.txt', 'mine'), world.path('deploy/notes.txt'));
  assert.match(world.fails(1, add), /notes.txt' is a link that leaves/);
  fs.rmSync(world.path('deploy/notes.txt'));
  world.write('deploy/big.bin', Buffer.alloc(3 << 20));
  assert.match(world.fails(1, add), /big.bin/);
});

test('sync replaces and removes only untouched copies of its own', (t) => {
  const world = new World(t, WORDS_ONLY);
  const add = (name, body, ...flags) => world.ok(['skill', 'add', '-', ...flags], { input: skillText(name, body) });
  const theirs = world.write('.claude/skills/lint/SKILL.md', skillText('lint', 'Theirs'));
  for (const name of ['lint', 'deploy', 'review']) add(name);
  add('local', 'Steps', '--project', '.');
  assert.match(world.ok(['skill', 'sync', '--dry-run']), /Would write/);
  assert.ok(!fs.existsSync(world.path('.agents')));
  assert.match(world.ok(['skill', 'sync']), /Left alone .*claude\/skills\/lint: Lumen did not write it/);
  assert.equal(world.read('shop/.claude/skills/local/SKILL.md'), skillText('local'));

  const edited = world.write('.agents/skills/deploy/SKILL.md', skillText('deploy', 'Edited in place'));
  add('deploy', 'Second');
  for (const name of ['lint', 'review']) world.ok(['skill', 'remove', name]);
  assert.match(world.ok(['skill', 'sync']), /agents\/skills\/deploy: it was edited there/);
  assert.deepEqual(
    COPIES.map((copies) => fs.readdirSync(world.path(copies)).sort()),
    [['deploy', 'lint'], ['deploy']],
  );
  assert.match(world.read('.claude/skills/deploy/SKILL.md'), /Second/);
  assert.match(world.read(theirs) + world.read(edited), /Theirs.*Edited in place/s);

  // A teammate's copy comes with a clone, marker and all.
  const teammate = new World(t, WORDS_ONLY);
  fs.cpSync(world.path('shop/.claude'), teammate.path('shop/.claude'), { recursive: true });
  teammate.ok(['skill', 'add', '-', '--project', '.'], { input: skillText('local', 'Another') });
  assert.match(teammate.ok(['skill', 'sync']), /Lumen did not write it/);
  fs.rmSync(teammate.path('shop/.agents'), { recursive: true });
  fs.symlinkSync(teammate.folder('elsewhere'), teammate.path('shop/.agents'));
  assert.match(teammate.fails(1, ['skill', 'sync']), /link that leaves the project/);
});

test('an agent proposes a skill, under review', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const agent = await world.serve();
  assert.match(await agent.refused('update_persona', { name: 'deploy', content: 'Steps' }), /no front matter/);
  const [proposal] = (await agent.call('update_persona', { name: 'deploy', content: skillText('deploy') })).match(
    /q_\w+/,
  );
  assert.deepEqual(namesIn(world), []);
  world.ok(['review', 'approve', proposal]);
  assert.deepEqual(namesIn(world), ['deploy']);
});

test('add names what it altered or could not take, and a folder that was added counts as synced', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.write('.claude/skills/memory/SKILL.md', skillText('memory'));
  world.ok(['skill', 'add', world.path('.claude/skills')]);
  assert.doesNotMatch(world.ok(['skill', 'sync']), /Left alone/);
  world.write('.agents/skills/memory/SKILL.md', skillText('memory', 'Better steps'));
  world.ok(['skill', 'add', world.path('.agents/skills')]);
  assert.doesNotMatch(world.ok(['skill', 'sync']), /edited there/);
  assert.match(await (await world.serve()).call('get_memory', { ids: ['memory'] }), /Better steps/);

  for (const folder of ['a', 'b']) world.write(`more/${folder}/SKILL.md`, skillText('seed'));
  world.write('more/a/seed.sh', Buffer.from('# café\npassword=Zk29fjq8Lm\n', 'latin1'));
  const { stdout, stderr } = world.run(['skill', 'add', world.path('more')]);
  assert.match(stdout, /secrets was replaced in seed.sh/);
  assert.match(stderr, /is called seed too/);
});
