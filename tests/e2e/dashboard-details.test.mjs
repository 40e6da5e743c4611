// What makes the dashboard real: addresses, empty views, errors, restarts, narrow windows, access for all, the demo.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { test } from 'node:test';
import {
  accessibilityFaults,
  becomes,
  button,
  Dashboard,
  expectFailedRequests,
  showsRows,
  useBrowser,
} from './support/browser.mjs';
import { eventually, WORDS_ONLY, World } from './support/world.mjs';

const visit = useBrowser();

const EMPTY_VIEWS = {
  Search: 'Ask as an agent would',
  Graph: 'lumen remember',
  Timeline: 'lumen remember',
  Live: 'lumen install',
  Review: 'lumen config set',
  Persona: 'It is empty',
  Global: 'lumen remember --scope global',
  Settings: 'No client was found',
  Dashboard: 'lumen install',
};

test('every view has a URL, survives reload and Back, and says how to fill it', async (t) => {
  const world = new World(t, { ...WORDS_ONLY, PATH: '/usr/bin:/bin' });
  const page = await visit(t, world);
  const shows = async (name) => {
    await page.getByRole('heading', { name, level: 1 }).waitFor();
    await page.getByText(EMPTY_VIEWS[name]).waitFor();
    await becomes(() => page.title(), `${name} · Lumen`);
  };
  for (const name of Object.keys(EMPTY_VIEWS)) {
    await page.getByRole('navigation', { name: 'Views' }).getByRole('link', { name }).click();
    await page.reload();
    await shows(name);
  }
  for (const name of Object.keys(EMPTY_VIEWS).toReversed()) {
    await shows(name);
    await page.goBack();
  }
});

test('errors say what happened', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.save('Money is cents');
  const page = await visit(t, world, '/nowhere');
  await page.getByText('There is no such page').waitFor();
  for (const [path, said] of [
    ['/?open=m_000000000000', /m_000000000000/],
    ['/projects/gone', /gone/],
    ['/graph?project=gone', /gone/],
  ]) {
    await page.goto(new URL(path, page.url()).href);
    await page.getByRole('alert').getByText(said).waitFor();
  }
  await page.goto('about:blank');
  await expectFailedRequests(page);
});

test('it reconnects when the server restarts, and shows what it missed', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.save('Money is cents');
  const first = await Dashboard.start(world);
  const pages = [await visit(t, first, '/timeline'), await visit(t, first, '/graph?as=list')];
  for (const page of pages) await showsRows(page, ['Money is cents']);
  await first.stop();
  for (const page of pages) await page.getByText('Reconnecting').waitFor();
  await showsRows(pages[0], ['Money is cents']);
  world.save('Logo is teal');
  await Dashboard.start(world, { port: first.port });
  for (const page of pages) {
    await page.locator('.row', { hasText: 'Logo is teal' }).waitFor();
    await page.getByText('Reconnecting').waitFor({ state: 'detached' });
    await expectFailedRequests(page);
  }
});

test('a busy port gets a clear message, or the link of the dashboard that has it', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const { port, url, key } = await Dashboard.start(world);
  const again = world.run(['ui', '--no-open', '--port', String(port)]);
  assert.deepEqual([again.status, again.stdout.trim()], [0, `${url}/#key=${key}`]);
  assert.match(again.stderr, /running already/);

  const other = net.createServer().listen(0, '127.0.0.1');
  t.after(() => other.close());
  await once(other, 'listening');
  assert.match(
    world.fails(1, ['ui', '--no-open', '--port', String(other.address().port)]),
    /another program has that port.*--port/,
  );
});

test('the demo is alive, keeps to a scratch store, and leaves nothing behind', async (t) => {
  const world = new World(t);
  const scratch = world.folder('scratch');
  const before = fs.readdirSync(world.home, { recursive: true });
  const demo = await Dashboard.start(world, { args: ['--demo'], env: { TMPDIR: scratch } });
  const page = await visit(t, demo);
  for (const text of ['2 changes wait', '1 conflict', '1 memory may be stale']) await page.getByText(text).waitFor();
  const count = async () => Number(await page.locator('.counts dd').first().textContent());
  await eventually(async () => (await count()) > 150);
  const first = await count();
  await eventually(async () => (await count()) > first);
  await demo.kill();
  assert.deepEqual(fs.readdirSync(world.home, { recursive: true }), before);
});

// Each is a path, and a text that shows once it has loaded.
const FULL_VIEWS = [
  ['/', 'may be stale'],
  ['/search?q=payment', 'Weak matches'],
  ['/graph', 'Decision'],
  ['/graph?as=list', 'Buoy'],
  ['/timeline', 'Memory as of then'],
  ['/live', 'recall'],
  ['/review', 'Approve'],
  ['/review?tab=conflicts', 'Keep this one'],
  ['/review?tab=stale', 'It still holds'],
  ['/persona', 'Restore this revision'],
  ['/settings', 'claude-code'],
  ['/global', 'Commits say why'],
];

for (const [colorScheme, width] of [
  ['dark', 1360],
  ['light', 1360],
  ['light', 400],
]) {
  test(`every view fits ${width} pixels and passes axe-core in the ${colorScheme} theme`, async (t) => {
    const demo = await Dashboard.start(new World(t), { args: ['--demo'] });
    const page = await visit(t, demo, '/', { colorScheme, viewport: { width, height: 700 }, reducedMotion: 'reduce' });
    const check = async (text) => {
      await page.locator('main, dialog').getByText(text).first().waitFor({ state: 'attached' });
      const overflowing = await page
        .locator('body, .bar, .toolbar, .scroller')
        .evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.className));
      assert.deepEqual([overflowing, width < 1000 ? [] : await accessibilityFaults(page)], [[], []], page.url());
    };
    for (const [path, text] of FULL_VIEWS) {
      await page.goto(demo.url + path);
      await check(text);
    }
    await page.getByRole('link', { name: /Scripts must run/ }).click();
    await check('Written by');
    await button(page, 'Edit').click();
    await check('Preview');
    await page.keyboard.press('Control+k');
    await check('Show the keys');
    if (width > 1000) return;
    await page.goto(demo.url);
    await button(page, 'Menu').click();
    assert.deepEqual(await accessibilityFaults(page), []);
    await page.getByRole('link', { name: 'Live' }).click();
    await page.getByRole('navigation', { name: 'Views' }).waitFor({ state: 'hidden' });
  });
}
