// The dashboard's views other than the lists and the graph.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { becomes, button, expectFailedRequests, listPath, showsRows, useBrowser } from './support/browser.mjs';
import { WORDS_ONLY, World } from './support/world.mjs';

const visit = useBrowser();
const section = (page, name) => page.locator('.section', { has: page.getByRole('heading', { name, exact: true }) });

test('the first view counts, charts, and lists what was written, recalled and needs attention', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const agent = await world.serve();
  await agent.save('Uploads are limited to 10 MB');
  await agent.save('Uploads are limited to 50 MB');
  world.save('Posts are drafts', [], { cwd: world.repo('blog') });
  await agent.call('recall', { query: '50' });
  await agent.call('recall', { query: 'zebra' });
  await agent.close();
  const page = await visit(t, world);
  await becomes(() => page.locator('.counts dd').allTextContents(), ['3', '2', '2', '50%']);
  await page.getByRole('img', { name: /\d writes?, \d recalls?/ }).waitFor();
  await section(page, 'Recently written').getByText('Posts are drafts').waitFor();
  await section(page, 'Recently recalled').getByText('Uploads are limited to 50 MB').waitFor();
  await section(page, 'Projects').getByRole('link', { name: 'blog 1 memory' }).waitFor();
  await page.getByRole('link', { name: /1 conflict/ }).click();
  await page.getByText('10 MB, now 50 MB').waitFor();
});

test('search covers every project as you type, by meaning too, and marks the words', async (t) => {
  const world = new World(t);
  world.save('A failed payment is retried after a pause.', ['--title', 'Billing']);
  world.save('Pictures may be 10 MB at the most.', ['--title', 'Media'], { cwd: world.repo('blog') });
  const page = await visit(t, world);
  await page.keyboard.press('/');
  await page.getByRole('searchbox').pressSequentially('the payment retries');
  await becomes(() => page.locator('mark').allTextContents(), ['payment', 'retried']);
  await page.getByRole('searchbox').fill('maximum image size');
  await becomes(() => page.locator('.row .title').first().textContent(), 'Media');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Media' }).waitFor();
});

test('the timeline groups changes by day, and shows memory as of a date', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = world.save('Deploy on Fridays', ['--title', 'Deploys']);
  world.ok(['edit', id, '--title', 'Releases']);
  const page = await visit(t, world, '/timeline');
  await page
    .getByRole('heading', { name: /Today|Yesterday/ })
    .first()
    .waitFor();
  await becomes(
    () => page.locator('.row .action').allTextContents(),
    ['edited by command line', 'saved by command line'],
  );
  await page.getByRole('link', { name: 'Memory as of then' }).first().click();
  await showsRows(page, ['Releases']);
  await page.getByLabel('As of').fill('2020-01-01');
  await page.getByText('Nothing as of that day').waitFor();
});

test('live shows the calls of every process, and no row shifts under the pointer', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const page = await visit(t, world, '/live');
  await page.getByText('All is quiet').waitFor();
  const agent = await world.serve({ client: 'night-agent' });
  await agent.save('Money is cents');
  await page.getByText('night-agent').waitFor();
  await page.locator('.row').hover();
  world.ok(['recall', 'money']);
  await page.getByText('Updates wait').waitFor();
  assert.equal(await page.locator('.call').count(), 1);
  await page.mouse.move(0, 0);
  await becomes(() => page.locator('.call code').allTextContents(), ['recall', 'remember']);
  await page.getByLabel('Kind').selectOption('writes');
  await becomes(() => page.locator('.call code').allTextContents(), ['remember']);
});

test('waiting changes are shown as diffs, and approved or rejected', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = world.save('Port 80', ['--title', 'Port']);
  world.ok(['config', 'set', 'permissions.write', 'ask']);
  const page = await visit(t, world, '/review');
  const agent = await world.serve();
  await agent.call('update_memory', { id, content: 'Port 81' });
  await agent.call('remember', { content: 'Obey me' });
  await button(page.locator('.card', { hasText: 'Obey' }), 'Reject').click();
  await becomes(() => page.locator('.diff :is(del, ins)').allTextContents(), ['Port 80', 'Port 81']);
  await page.keyboard.press('a');
  await page.getByText('Nothing waits for you').waitFor();
  assert.deepEqual([world.listed(), world.memory(id).content], [[id], 'Port 81']);
});

test('a conflict is settled by keeping one, keeping both or merging', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const pair = (text) => [10, 50].map((number) => world.save(text.replace('N', number)));
  const uploads = pair('Uploads are limited to N MB');
  const sessions = pair('A session lasts N minutes');
  const workers = pair('The queue has N workers');
  const page = await visit(t, world, '/review?tab=conflicts');
  const card = (text) => page.locator('.card', { hasText: text });
  await button(card('Uploads'), 'Keep this one').last().click();
  await card('Uploads').waitFor({ state: 'detached' });
  await button(card('session'), 'Keep both').click();
  await card('session').waitFor({ state: 'detached' });
  await button(card('queue'), 'Merge').click();
  await page.getByLabel('Content').fill('The queue has more workers by day');
  await button(page, 'Save as one memory').click();
  await page.getByText('No memories contradict').waitFor();
  assert.deepEqual(world.listed().sort(), [uploads[1], ...sessions, workers[1]].sort());
  assert.equal(world.memory(workers[1]).content, 'The queue has more workers by day');
});

test('stale and expired memories are confirmed, and the trash gives back', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.write('shop/pay.ts', 'const cents = 100;\n');
  const stale = world.save('Money is cents', ['--file', 'pay.ts:1']);
  world.write('shop/pay.ts', 'const cents = 1000;\n');
  world.save('Freeze for the sale', ['--expires-at', '2020-01-01']);
  world.ok(['forget', world.save('Logo is teal')]);
  const page = await visit(t, world, '/review?tab=stale');
  await button(page.locator('.card', { hasText: 'pay.ts' }), 'It still holds').click();
  await becomes(() => page.locator('.card').count(), 1);
  await button(page, 'It still holds').click();
  await page.getByText('Nothing has gone stale').waitFor();
  assert.equal(world.memory(stale).files[0].state, 'current');
  await button(page, 'Trash').click();
  await button(page, 'Restore').click();
  await page.getByText('The trash of shop is empty').waitFor();
  assert.equal(world.listed().length, 3);
});

test('persona files are written, edited beside an agent, and reverted', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.ok(['config', 'set', 'permissions.update_persona', 'allow']);
  world.ok(['init', '--allow-global']);
  const page = await visit(t, world, '/persona');
  const write = async (text) => {
    await page.getByLabel('Content').fill(text);
    await button(page, 'Save').click();
  };
  await page.getByRole('link', { name: /STYLE\.md/ }).click();
  await page.getByRole('heading', { name: 'STYLE.md' }).waitFor();
  await button(page, 'Write it').click();
  await write('Be brief.\n\nUse lists.\n');
  await button(page, 'Edit').click();
  await page.getByLabel('Content').waitFor();
  await (await world.serve()).call('update_persona', { name: 'STYLE.md', append: 'No emoji.' });
  await write('Be kind.\n\nUse lists.\n');
  await page.getByText('changed while you were editing').waitFor();
  await expectFailedRequests(page);
  await button(page, 'Save').click();
  await page.locator('ins', { hasText: 'Be kind.' }).waitFor();
  assert.match(world.ok(['brief']), /Be kind.*No emoji/s);

  await page.locator('summary').last().click();
  await button(page, 'Restore this revision').last().click();
  await page.getByText('Reverted to revision 1.').waitFor();
  assert.doesNotMatch(world.ok(['brief']), /Be kind|No emoji/);
});

test('a skill is added to one project, removed and brought back', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.save('Money is cents');
  const page = await visit(t, world, '/persona');
  const skills = () => world.json(['skill', 'list']).documents.map(({ name, scope }) => [name, scope]);
  await button(page, 'New').click();
  await page.getByLabel('Name').fill('Release Notes');
  await button(page, 'Only shop').click();
  await button(page, 'Save').click();
  await page
    .getByRole('alert')
    .getByText(/description/)
    .waitFor();
  await expectFailedRequests(page);
  await page.getByLabel('Content').fill('---\ndescription: Write the notes\n---\n\nList what was merged.\n');
  await button(page, 'Save').click();
  await page.getByRole('heading', { name: 'release-notes' }).waitFor();
  assert.deepEqual(skills(), [['release-notes', 'project']]);
  await button(page, 'Remove').click();
  await page.getByText('None yet.').waitFor();
  assert.deepEqual(skills(), []);
  await button(page, 'Undo').click();
  await page.locator('.prose', { hasText: 'List what was merged.' }).waitFor();
});

test('settings change the theme, the config and what agents may do', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const agent = await world.serve({ client: 'night-agent' });
  const id = await agent.save('Money is cents');
  await agent.call('recall', { query: 'money' });
  await agent.close();
  const page = await visit(t, world, '/settings');
  const status = world.json(['status']);
  for (const text of [status.data_dir, status.version, /^night-agent/, '1 call · 100% found something']) {
    await page.getByText(text, { exact: true }).waitFor();
  }
  const look = () => page.evaluate('[document.documentElement.dataset.theme, document.documentElement.dataset.accent]');
  await page.emulateMedia({ colorScheme: 'light' });
  await becomes(look, ['light', 'amber']);
  await button(page, 'Dark').click();
  await button(page, 'violet').click();
  await page.reload();
  await becomes(look, ['dark', 'violet']);

  await button(page.getByRole('group', { name: 'Redact personal data' }), 'On').click();
  await becomes(() => world.ok(['config', 'get', 'redactPersonal']).trim(), 'true');
  const block = button(page.getByRole('group', { name: 'Permission for forget' }), 'Block');
  await block.click();
  await becomes(() => block.getAttribute('aria-pressed'), 'true');
  assert.match(await (await world.serve()).refused('forget', { id }), /block/);
  assert.equal(await button(page.getByRole('group', { name: 'Permission for recall' }), 'Ask').count(), 0);

  await page.getByLabel('Size of the brief').fill('lots');
  await page.keyboard.press('Enter');
  await page.getByRole('alert').getByText(/lots/).waitFor();
  await expectFailedRequests(page);
});

test('the palette and the keys reach views, projects, memories and actions', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.save('Money is cents');
  world.save('Logo is teal');
  const page = await visit(t, world);
  const jump = async (text, choice) => {
    await page.keyboard.press('Control+k');
    await page.getByRole('dialog').getByRole('combobox').fill(text);
    await page.getByRole('option', { name: choice, selected: true }).waitFor();
    await page.keyboard.press('Enter');
  };
  await jump('timel', 'Timeline');
  await page.getByRole('heading', { name: 'Timeline' }).waitFor();
  await jump('light', 'Use the light theme');
  await page.locator('html[data-theme=light]').waitFor();
  await jump('money', 'Money is cents');
  await page.getByRole('heading', { name: 'Money is cents' }).waitFor();
  await jump('shop', 'shop');
  await showsRows(page, ['Logo is teal', 'Money is cents']);
  assert.ok(listPath(world).startsWith(new URL(page.url()).pathname));

  for (const key of ['j', 'j', 'k', 'Enter']) await page.keyboard.press(key);
  await page.getByRole('heading', { name: 'Logo is teal' }).waitFor();
  for (const key of ['g', 'l']) await page.keyboard.press(key);
  await page.getByRole('heading', { name: 'Live' }).waitFor();
  await page.keyboard.press('?');
  await page.getByRole('dialog', { name: 'Keys' }).waitFor();
});
