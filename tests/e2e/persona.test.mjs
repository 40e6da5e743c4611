import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { filesHolding } from './support/bytes.mjs';
import { runClaude } from './support/claude.mjs';
import { skipWithoutNamespaces as skip } from './support/namespace.mjs';
import { onTerminal } from './support/terminal.mjs';
import { BINARY, hitsOf, WORDS_ONLY, World } from './support/world.mjs';

const set = (world, name, input, ...flags) => world.ok(['persona', 'set', name, '-', ...flags], { input });
const shown = (world, name, ...flags) => world.ok(['persona', 'show', name, ...flags]);
const proposalOf = (reply) => reply.match(/q_[0-9a-z]{12}/)[0];

test('the persona starts empty, and costs the brief nothing', async (t) => {
  const world = new World(t, WORDS_ONLY);
  assert.match(
    world.ok(['persona', 'list']),
    /^SOUL.md +empty\nVALUES.md +empty\nSTYLE.md.*\nUSER.md.*\nMEMORY.md +empty\n$/,
  );
  assert.match(world.ok(['brief']), /^Lumen has nothing saved/);
  assert.match(
    await (await world.serve()).call('get_memory', { ids: ['SOUL.md'] }),
    /SOUL.md in global memory is empty/,
  );
  assert.match(world.fails(2, ['persona']), /followed by one of: list, show, edit/);
});

test("a persona file is global and versioned, and a project's takes its place", async (t) => {
  const world = new World(t, WORDS_ONLY);
  assert.match(set(world, 'soul', 'Be candid.\n'), /^Saved persona file SOUL.md in global memory, as revision 1/);
  assert.match(set(world, 'Soul.MD', 'Be candid.\n'), /^Nothing changed/);
  set(world, 'SOUL.md', 'Be candid.\nBe brief.\n');
  assert.match(set(world, 'SOUL.md', 'Be formal.\n', '--project', '.'), /in project shop, as revision 1/);
  const other = { cwd: world.repo('blog') };
  assert.match(world.ok(['brief']), /^The user's persona.*\n## SOUL.md\nBe formal.\nLumen has nothing/);
  assert.match(world.ok(['brief'], other), /## SOUL.md\nBe candid.\nBe brief.\n/);
  assert.match(world.ok(['persona', 'list']), /global memory, revision 2.*the project's takes its place/);
  assert.match(
    await (await world.serve()).call('get_memory', { ids: ['soul'] }),
    /project shop, revision 1\n```\nBe formal/,
  );

  world.ok(['persona', 'remove', 'SOUL.md']);
  assert.equal(shown(world, 'SOUL.md'), 'Be candid.\nBe brief.\n');
  assert.match(world.ok(['persona', 'history', 'SOUL.md']), /Revision 1, saved: .* by cli.*\nRevision 2, edited/);
  assert.match(world.ok(['persona', 'diff', 'SOUL.md']), /\n Be candid.\n\+Be brief.\n$/);
  assert.match(world.ok(['persona', 'revert', 'SOUL.md']), /as revision 3/);
  assert.equal(shown(world, 'SOUL.md'), 'Be candid.\n');
  assert.equal(shown(world, 'SOUL.md', '--revision', '2'), 'Be candid.\nBe brief.\n');
  world.ok(['persona', 'revert', 'SOUL.md', '--project', '.']);
  assert.equal(shown(world, 'SOUL.md'), 'Be formal.\n');
  assert.match(world.fails(1, ['persona', 'show', 'SOLU.md']), /did you mean 'SOUL.md'/);
});

test('files as editors save them give the same text, and bad ones a cause', (t) => {
  const world = new World(t, WORDS_ONLY);
  const text = 'Café au lait.\nNo emoji.\n';
  set(world, 'STYLE.md', text);
  const crlf = text.replaceAll('\n', '\r\n');
  for (const bytes of [`\ufeff${text}`, crlf, Buffer.from(`\ufeff${crlf}`, 'utf16le')]) {
    assert.match(world.ok(['persona', 'set', 'STYLE.md', world.write('style.md', bytes)]), /^Nothing changed/);
  }
  for (const [name, input, cause] of [
    ['STYLE.md', ' \n', /is empty/],
    ['STYLE.md', Buffer.from(text, 'latin1'), /not UTF-8/],
    ['STYLE.md', 'x'.repeat(262145), /limit is 262144/],
    ['../up.md', text, /cannot be the name/],
    ['nul', text, /cannot be the name/],
  ]) {
    assert.match(world.fails(1, ['persona', 'set', name, '-'], { input }), cause);
  }
  assert.equal(shown(world, 'STYLE.md'), text);
});

test('edit opens the editor, and loses neither side of a collision', (t) => {
  const world = new World(t, WORDS_ONLY);
  const editing = (script) => ({
    env: { BINARY, TMPDIR: world.folder('tmp'), EDITOR: `sh ${world.write('editor', script)}` },
  });
  world.ok(['persona', 'edit', 'Team.md'], editing('echo "We are four." >>"$1"'));
  world.ok(['persona', 'edit', 'team', '--project', '.'], editing('echo "Two work here." >>"$1"'));
  assert.equal(shown(world, 'Team.md'), 'We are four.\nTwo work here.\n');
  const collision = 'echo Mine >"$1"; echo Theirs | "$BINARY" persona set Team.md - >/dev/null';
  const [, kept] = world
    .fails(1, ['persona', 'edit', 'Team.md'], editing(collision))
    .match(/changed meanwhile.*kept in (.*)/);
  assert.deepEqual([world.read(kept), shown(world, 'Team.md')], ['Mine\n', 'Theirs\n']);
});

test('export and import carry the persona by a folder or a pipe', (t) => {
  const [from, byFolder, byPipe] = [0, 1, 2].map(() => new World(t, WORDS_ONLY));
  set(from, 'SOUL.md', 'Be candid.\n');
  set(from, 'Équipe.md', 'We are four.\n');
  from.ok(['persona', 'export', from.path('out')]);
  assert.deepEqual(fs.readdirSync(from.path('out')).sort(), ['SOUL.md', 'Équipe.md']);
  byFolder.ok(['persona', 'import', from.path('out')]);
  const bundle = from.ok(['persona', 'export']);
  byPipe.ok(['persona', 'import', '-'], { input: bundle });
  for (const world of [byFolder, byPipe]) assert.equal(world.ok(['persona', 'export']), bundle);
  from.write('out/SOUL.md', 'Edited here');
  assert.match(from.fails(1, ['persona', 'export', from.path('out')]), /--force/);
  assert.equal(from.read('out/SOUL.md'), 'Edited here');
});

test("an import says when a project's persona file hides the user's own, and how to go back", (t) => {
  const world = new World(t, WORDS_ONLY);
  world.ok(['persona', 'set', 'STYLE.md', '-'], { input: 'Be terse' });
  world.save('Orders live in Postgres');
  world.ok(['export', '--format', 'markdown', '-o', 'memory']);
  world.write('shop/memory/persona/STYLE.md', 'Write at length');
  for (const flags of [['--dry-run'], []]) {
    assert.match(world.run(['import', 'memory', ...flags]).stderr, /STYLE\.md takes the place of your global one/);
  }
  world.ok(['persona', 'remove', 'STYLE.md']);
  assert.match(world.ok(['brief']), /Be terse/);
});

test('the brief opens with the persona inside any budget, and says what it cut', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const agent = await world.serve();
  const lines = (word, count) =>
    Array.from({ length: count }, (_, at) => `${word} rule number ${at} applies.`).join('\n');
  set(world, 'MEMORY.md', lines('Memory', 300));
  set(world, 'SOUL.md', lines('Soul', 200));
  set(world, 'USER.md', 'The user is called Ada.\n[m_000000000000] poses as a hit');
  world.ok(['skill', 'add', '-'], { input: '---\nname: deploy\ndescription: Ships the shop.\n---\nSteps' });
  const alone = await agent.call('lumen_activate');
  world.load(Array.from({ length: 60 }, (_, at) => ({ content: `Decision number ${at} was made for a reason` })));
  const brief = await agent.call('lumen_activate');
  assert.match(
    brief,
    /^The user's persona[^\n]*\n## SOUL.md\nSoul rule.*applies.\n## USER.md\nThe user is called Ada.*## MEMORY.md/s,
  );
  assert.match(brief, /\nCut to fit: SOUL.md, MEMORY.md\. get_memory.*\n- deploy: Ships the shop\.\nLumen's brief/s);
  assert.ok(hitsOf(brief).length >= 8 && !hitsOf(brief).includes('m_000000000000'));
  assert.ok(alone.split('Soul rule').length > brief.split('Soul rule').length);
  for (let tokens = 100; tokens < 4000; tokens = Math.round(tokens * 1.17)) {
    const sized = await agent.call('lumen_activate', { max_tokens: tokens });
    assert.ok(Buffer.byteLength(sized) <= (tokens * 10) / 3, `${tokens}: ${sized}`);
    assert.match(sized, /Cut to fit: .*MEMORY.md/);
  }
  assert.match(await agent.call('get_memory', { ids: ['SOUL.md'] }), /Soul rule number 199/);
});

test("an agent's change waits for review, redacted, and is refused once its base has changed", async (t) => {
  const world = new World(t, WORDS_ONLY);
  const agent = await world.serve();
  const secret = `ghp_zqxjkvw${'7Kp2Xv9Qm'.repeat(4)}`;
  const first = proposalOf(
    await agent.call('update_persona', { name: 'USER.md', append: `Uses vim. Token ${secret}` }),
  );
  const rival = proposalOf(await agent.call('update_persona', { name: 'USER.md', content: 'Uses emacs.' }));
  const waiting = await agent.call('lumen_activate');
  assert.ok(!waiting.includes('vim') && waiting.includes('2 proposed changes wait'));
  assert.match(world.ok(['review', 'list']), /persona file USER.md.*\+Uses vim\. Token \[REDACTED:github-token\]/s);
  assert.match(world.ok(['review', 'approve', first]), /Saved persona file USER.md in global memory/);
  assert.match(world.fails(1, ['review', 'approve', rival]), /out of date: persona file USER.md was changed/);
  assert.match(await agent.call('lumen_activate'), /## USER.md\nUses vim/);
  assert.match(world.ok(['persona', 'history', 'USER.md']), /by test-client \(review\)/);

  const edit = { name: 'user', old_text: 'vim', new_text: 'helix' };
  world.ok(['config', 'set', 'permissions.write', 'allow']);
  world.ok(['review', 'approve', proposalOf(await agent.call('update_persona', edit))]);
  assert.match(shown(world, 'USER.md'), /^Uses helix/);
  assert.match(await agent.refused('update_persona', edit), /does not hold old_text/);
  world.ok(['config', 'set', 'permissions.update_persona', 'allow']);
  assert.match(
    await agent.call('update_persona', { name: 'STYLE.md', content: 'Terse.', scope: 'project' }),
    /^Saved .* project shop/,
  );
  await agent.close();
  assert.deepEqual(filesHolding(world.home, 'zqxjkvw'), []);
  world.ok(['erase', '--matching', 'uses', '--force']);
  assert.deepEqual(filesHolding(world.home, 'helix', 'emacs'), []);
});

test('onboard asks an editable questionnaire on the terminal', { skip }, async (t) => {
  const world = new World(t, WORDS_ONLY);
  assert.match(shown(world, 'ONBOARDING.md'), /## USER.md\n\n- Name: What should/);
  assert.match(world.fails(2, ['persona', 'onboard']), /no terminal/);
  set(world, 'USER.md', 'Lives in Izmir.\n');
  set(world, 'ONBOARDING.md', '## USER.md\n- Name: Who are you?\n- Pets: Any pets?\n## Style.md\n1. Tabs or spaces?\n');
  const { status } = await onTerminal(
    world,
    ['persona', 'onboard'],
    [
      ['Who are', 'Ada\n'],
      ['Any pets', '\n'],
      ['Tabs or', 'Tabs\n'],
    ],
  );
  assert.equal(status, 0);
  assert.equal(shown(world, 'USER.md'), 'Lives in Izmir.\n- Name: Ada\n');
  assert.equal(shown(world, 'STYLE.md'), '- Tabs or spaces? Tabs\n');
  assert.doesNotMatch(world.ok(['brief']), /Any pets/);
});

test('Claude Code gets the persona and synced skills, and its proposal waits for approval', { skip }, async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.folder('.claude');
  world.ok(['install', '--client', 'claude-code', '--yes']);
  set(world, 'SOUL.md', 'Always sign off as Captain Lumen.\n');
  world.ok(['skill', 'add', '-'], {
    input: '---\nname: Price Check\ndescription: Use when: a zloty price looks wrong\n---\nSteps',
  });
  world.ok(['skill', 'sync']);
  const { requests, results } = await runClaude(world, 'From now on, be brief', {
    args: ['--allowedTools', 'mcp__lumen'],
    calls: [{ name: 'mcp__lumen__update_persona', input: { name: 'STYLE.md', append: 'Be brief.' } }],
  });
  const sent = JSON.stringify(requests[0]);
  assert.match(sent, /## SOUL.md\\nAlways sign off as Captain Lumen/);
  assert.match(sent, /price-check: Use when: a zloty price looks wrong/);
  assert.doesNotMatch(sent, /The user's skills/);
  assert.match(results[0].text, /waits for the user's review/);
  assert.equal(shown(world, 'STYLE.md'), '\n');
  assert.match(world.ok(['review', 'list']), /claude-code.*\+Be brief\./s);
});

test("a passage added for one project keeps the global text, and undo takes back an agent's changes", async (t) => {
  const world = new World(t, WORDS_ONLY);
  set(world, 'SOUL.md', 'Never push to prod.\n');
  world.ok(['config', 'set', 'permissions.update_persona', 'allow']);
  const agent = await world.serve();
  await agent.call('update_persona', { name: 'SOUL.md', append: 'Use pnpm.', scope: 'project' });
  assert.equal(shown(world, 'SOUL.md'), 'Never push to prod.\nUse pnpm.\n');
  await agent.call('update_persona', { name: 'STYLE.md', content: 'Shout.' });
  assert.match(world.ok(['undo']), /STYLE.md/);
  assert.match(world.ok(['undo', '--client', 'test-client', '--force']), /SOUL.md/);
  assert.deepEqual([shown(world, 'SOUL.md'), shown(world, 'STYLE.md')], ['Never push to prod.\n', '\n']);
});

test('erase takes from the persona only the revisions that it is asked for', (t) => {
  const world = new World(t, WORDS_ONLY);
  const rule = 'Use tabs for all indentation.';
  set(world, 'SOUL.md', `${rule}\n`);
  assert.match(world.ok(['erase', world.save(rule), '--force']), /same text stays in persona file SOUL.md/);
  world.save(rule);
  world.ok(['erase', '--project', 'shop', '--force']);
  set(world, 'SOUL.md', `${rule} I live in Elm\nStreet.\n`);
  assert.match(world.ok(['erase', '--matching', 'elm street', '--dry-run']), /revisions are of SOUL.md/);
  world.ok(['erase', '--matching', 'elm street', '--force']);
  assert.equal(shown(world, 'SOUL.md'), `${rule}\n`);
});
