// The dashboard's lists, and the memory that opens beside them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  becomes,
  button,
  expectFailedRequests,
  listPath,
  memoryPath,
  showsRows,
  useBrowser,
} from './support/browser.mjs';
import { WORDS_ONLY, World } from './support/world.mjs';

const visit = useBrowser();

function stocked(t) {
  const world = new World(t, WORDS_ONLY);
  const ids = [
    world.save('Money is cents', ['--category', 'decision', '--importance', '5', '--tags', 'pay']),
    world.save('Refunds are rows', ['--category', 'pattern', '--importance', '2', '--tags', 'pay']),
    world.save('Logo is teal'),
  ];
  return { world, ids };
}

test('a list filters, sorts and searches, and keeps that in its URL', async (t) => {
  const { world } = stocked(t);
  world.ok(['forget', world.save('Old junk')]);
  const page = await visit(t, world, listPath(world));
  await showsRows(page, ['Logo is teal', 'Refunds are rows', 'Money is cents']);
  await page.getByLabel('Order').selectOption('importance');
  await showsRows(page, ['Money is cents', 'Logo is teal', 'Refunds are rows']);
  await page.getByLabel('Tag', { exact: true }).fill('pay');
  await showsRows(page, ['Money is cents', 'Refunds are rows']);
  await page.getByLabel('Category').selectOption('pattern');
  await page.reload();
  await showsRows(page, ['Refunds are rows']);
  await page.getByLabel('Importance', { exact: true }).selectOption('4');
  await page.getByText('No memory fits').waitFor();

  await page.getByRole('link', { name: /^shop/ }).click();
  await page.getByLabel('State').selectOption('trashed');
  await showsRows(page, ['Old junk']);
  await page.getByRole('searchbox').fill('refund');
  await showsRows(page, []);
  await page.getByRole('searchbox').fill('JUNK');
  await showsRows(page, ['Old junk']);
});

test('a long list draws only what is near the window, and scrolls to its end', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.load(Array.from({ length: 1500 }, (_, n) => ({ content: `Note ${n}`, created_at: 1_700_000_000 + n })));
  const page = await visit(t, world, listPath(world, 'shop', { sort: 'oldest' }));
  await page.getByText('Note 0', { exact: true }).waitFor();
  await page.locator('.scroller').evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  await page.getByText('Note 1499').waitFor();
  assert.ok((await page.locator('.row').count()) < 100);
});

test('selected memories are tagged, moved and trashed, and each can be undone', async (t) => {
  const { world, ids } = stocked(t);
  world.save('Posts are drafts', [], { cwd: world.repo('blog') });
  const page = await visit(t, world, listPath(world));
  const select = async () => {
    for (const title of ['Money is cents', 'Refunds are rows']) await page.getByLabel(`Select ${title}`).check();
  };
  await select();
  await page.keyboard.press('t');
  await page.getByLabel('Add a tag').last().fill('audited');
  await page.keyboard.press('Enter');
  await page.getByText('Tagged 2 memories.').waitFor();
  assert.equal(world.listed(['--tags', 'audited']).length, 2);

  for (const change of [
    () => button(page, 'Trash').click(),
    () =>
      button(page, 'Move')
        .click()
        .then(() => page.getByRole('option', { name: 'blog' }).click()),
  ]) {
    await select();
    await change();
    await showsRows(page, ['Logo is teal']);
    assert.deepEqual(world.listed(), [ids[2]]);
    await button(page, 'Undo').click();
    await page.getByText('Undone.').waitFor();
    assert.equal(world.listed().length, 3);
  }
});

test('a memory is written, previewed, edited and restored from the keyboard', async (t) => {
  const { world } = stocked(t);
  const page = await visit(t, world, listPath(world));
  const panel = page.getByRole('region', { name: 'Memory' });
  await page.keyboard.press('c');
  await panel.getByLabel('Title').fill('Upload limit');
  await panel.getByLabel('Content').fill('At most **10 MB**.');
  await panel.getByLabel('Tags').fill('uploads, limits');
  await page.reload();
  await button(panel, 'Preview').click();
  assert.equal(await panel.locator('.prose strong').textContent(), '10 MB');
  await page.keyboard.press('Control+Enter');
  await panel.getByRole('heading', { name: 'Upload limit' }).waitFor();
  const [id] = world.listed(['--tags', 'uploads']);

  await page.keyboard.press('e');
  await panel.getByLabel('Content').fill('At most 50 MB.');
  await panel.getByLabel('Importance').selectOption('5');
  await panel.getByLabel('Expires').fill('2099-06-15');
  await panel.getByLabel('Tags').fill('uploads');
  await page.keyboard.press('Control+Enter');
  await panel.locator('ins', { hasText: 'At most 50 MB.' }).waitFor();
  const { importance, tags, expires_at, history } = world.memory(id);
  assert.deepEqual([importance, tags, history.at(-1).door], [5, ['uploads'], 'dashboard']);
  assert.match(expires_at, /^2099-06-1/);

  await panel.locator('summary').last().click();
  await button(panel, 'Restore this revision').click();
  await becomes(() => world.memory(id).content, 'At most **10 MB**.');
  await page.keyboard.press('Escape');
  await panel.waitFor({ state: 'detached' });
});

test('a memory shows its origin, files, use and kin, and is superseded or trashed', async (t) => {
  const { world, ids } = stocked(t);
  world.write('shop/pay.ts', 'const cents = 100;\n');
  const agent = await world.serve({ client: 'night-agent' });
  const id = await agent.save('Money is dollars', { files: ['pay.ts:1'], tags: ['pay'] });
  await agent.call('get_memory', { ids: [id] });
  await agent.close();
  world.write('shop/pay.ts', 'export {};\n');
  const page = await visit(t, world, memoryPath(world, id));
  const panel = page.getByRole('region', { name: 'Memory' });
  for (const text of [/night-agent, on main at \w{7}/, /pay\.ts.* changed/, /^1 time/, 'Money is cents']) {
    await panel.getByText(text).waitFor();
  }
  await page.keyboard.press('s');
  await page.getByRole('option', { name: /Money is cents/ }).click();
  await panel.getByText('Superseded by Money is cents').waitFor();
  assert.equal(world.memory(id).superseded_by, ids[0]);
  await button(panel, 'Restore').click();
  await button(panel, 'Move to the trash').click();
  await panel.getByText('In the trash.').waitFor();
  await page.keyboard.press('u');
  await becomes(() => world.memory(id).state, 'active');
});

test('a task is marked done, and comes back from the list of those that are', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = world.save('Rotate the keys', ['--due', '2099-01-01']);
  const page = await visit(t, world, memoryPath(world, id));
  await button(page, 'Mark as done').click();
  await page.getByText('Done. Agents do not see it.').waitFor();
  await page.getByLabel('State').selectOption('done');
  await showsRows(page, ['Rotate the keys']);
  await button(page, 'Restore').click();
  await page.getByLabel('State').selectOption('');
  await page.getByLabel('Order').selectOption('due');
  await showsRows(page, ['Rotate the keys']);
  assert.equal(world.memory(id).state, 'active');
});

test("a task's due date and repeat are set, changed and cleared, in the reader's time zone", async (t) => {
  const zone = 'America/Los_Angeles';
  const world = new World(t, { ...WORDS_ONLY, TZ: zone });
  const id = world.save('Rotate the keys');
  const page = await visit(t, world, memoryPath(world, id), { timezoneId: zone });
  const panel = page.getByRole('region', { name: 'Memory' });
  const edit = async (values, shown) => {
    await button(panel, 'Edit').click();
    for (const [label, value] of Object.entries(values)) {
      await panel.getByLabel(label)[['Category', 'Repeat'].includes(label) ? 'selectOption' : 'fill'](value);
    }
    await button(panel, 'Save').click();
    await panel.locator('.details dd').getByText(shown, { exact: true }).waitFor();
    const { due_at, repeat } = world.memory(id);
    return [due_at && new Date(due_at).toJSON(), repeat];
  };
  const monthly = { Category: 'task', Due: '2099-01-31', Repeat: 'monthly' };
  assert.deepEqual(await edit(monthly, 'Jan 31, 2099, monthly'), ['2099-01-31T08:00:00.000Z', 'monthly']);
  await page.locator('.row', { hasText: 'Due Jan 31' }).waitFor();
  const evening = '2099-02-01T02:30:00.000Z';
  assert.deepEqual(await edit({ 'Time of day': '18:30' }, 'Jan 31, 2099, 18:30, monthly'), [evening, 'monthly']);
  assert.deepEqual(await edit({ Repeat: 'never' }, 'Jan 31, 2099, 18:30'), [evening, 'never']);
  await edit({ Due: '2020-01-01', Repeat: 'daily' }, 'Jan 1, 2020, 18:30, daily');
  await page.locator('.row', { hasText: 'Overdue since Jan 1' }).waitFor();
  assert.deepEqual(await edit({ Category: 'note' }, 'Note'), [undefined, undefined]);
});

test("an edit that collides with an agent's loses neither", async (t) => {
  const world = new World(t, WORDS_ONLY);
  const agent = await world.serve();
  for (const [base, mine, theirs, kept] of [
    ['one\ntwo\nthree\nfour', 'ONE\ntwo\nthree\nfour', 'one\ntwo\nthree\nFOUR', 'ONE\ntwo\nthree\nFOUR'],
    ['Port 80', 'Port 81', 'Port 82', 'Port 82\n\n---\n\nPort 81'],
  ]) {
    const id = await agent.save(base, { title: 'Shared' });
    const page = await visit(t, world, `${memoryPath(world, id)}&edit=1`);
    await page.getByLabel('Content').fill(mine);
    await agent.call('update_memory', { id, content: theirs, tags: ['theirs'] });
    await button(page, 'Save').click();
    await page.getByText('changed while you were editing').waitFor();
    await expectFailedRequests(page);
    assert.equal(world.memory(id).content, theirs);
    await button(page, 'Save').click();
    await page.getByText(/^Saved\./).waitFor();
    assert.deepEqual([world.memory(id).content, world.memory(id).tags], [kept, ['theirs']]);
  }
});

test('paths and link targets are shown as written, and a key acts on the selection before the open memory', async (t) => {
  const { world, ids } = stocked(t);
  const content =
    'See src/__init__.py, src/*.ts and lib/*.ts in C:\\Users\\me\\.config\\_x\n\n[prod]: db.internal:5432';
  const id = world.save(`${content}\n\n[guide](docs/guide.md) and **bold**`, ['--title', 'Paths']);
  const page = await visit(t, world, memoryPath(world, id));
  await page.locator('.prose strong').waitFor();
  assert.equal((await page.locator('.prose').innerText()).trim(), `${content}\n\nguide (docs/guide.md) and bold`);
  await page.getByLabel('Select Logo is teal').check();
  await page.keyboard.press('#');
  await page.getByText('to the trash.').waitFor();
  assert.deepEqual(world.listed(['--state', 'trashed']), [ids[2]]);
});

test('a collision applies no edit to a twin line, and a draft outlives a move of its memory', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.save('Posts are drafts', [], { cwd: world.repo('blog') });
  const text = (staging) => `# staging\nhost\ndebug: ${staging}\nend\n# prod\nhost\ndebug: off\nend`;
  const id = world.save(text('off'));
  const page = await visit(t, world, `${memoryPath(world, id)}&edit=1`);
  await page.getByLabel('Content').fill(text('on'));
  world.ok(['edit', id, '--content', text('verbose')]);
  await button(page, 'Save').click();
  await page.getByRole('alert').waitFor();
  const both = `${text('verbose')}\n\n---\n\n${text('on')}`;
  assert.equal(await page.getByLabel('Content').inputValue(), both);
  world.ok(['move', id, 'blog']);
  await button(page, 'Save').click();
  await page
    .getByText(/There is no memory/)
    .first()
    .waitFor();
  assert.equal(await page.getByLabel('Content').inputValue(), both);
  // The panel asks for its memory again with each piece of news.
  await page.goto('about:blank');
  await expectFailedRequests(page);
});

test("a merge in the review keeps an agent's edit made meanwhile", async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.save('The API listens on port 8080');
  const newer = world.save('The API listens on port 9090');
  const page = await visit(t, world, '/review?tab=conflicts');
  await button(page, 'Merge').click();
  await page.getByLabel('Content').fill('The API moved from 8080 to 9090');
  world.ok(['edit', newer, '--content', 'The API listens on port 9191']);
  await button(page, 'Save as one memory').click();
  await page.getByText(/changed meanwhile/).waitFor();
  assert.match(await page.getByLabel('Content').inputValue(), /9191.*moved from 8080/s);
  assert.equal(world.listed().length, 2);
});
