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
  goWithin,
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

/** Calls `check` in every view of the demo, once that has loaded. */
async function tour(page, check) {
  const arrive = async (text) => {
    await page.locator('main, dialog').getByText(text).first().waitFor({ state: 'attached' });
    const overflowing = await page
      .locator('body, .bar, .toolbar, .scroller')
      .evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.className));
    assert.deepEqual(overflowing, [], page.url());
    await check?.();
  };
  for (const [path, text] of FULL_VIEWS) {
    await goWithin(page, path);
    await arrive(text);
  }
  await page.getByRole('link', { name: /Scripts must run/ }).click();
  await arrive('Written by');
  await button(page, 'Edit').click();
  await page.getByRole('region', { name: 'Memory' }).getByLabel('Category').selectOption('task');
  await page.getByLabel('Due').fill('2099-01-01');
  await arrive('Repeat');
  await page.keyboard.press('Control+k');
  await arrive('Show the keys');
  await page.keyboard.press('Escape');
}

test('every view of the demo', async (t) => {
  const demo = await Dashboard.start(new World(t), { args: ['--demo'] });
  const open = (t, width) => visit(t, demo, '/', { viewport: { width, height: 700 }, reducedMotion: 'reduce' });

  await t.test('passes axe-core in both themes', async (t) => {
    const page = await open(t, 1360);
    await tour(page, async () => {
      for (const colorScheme of ['dark', 'light']) {
        await page.emulateMedia({ colorScheme });
        await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
        assert.deepEqual(await accessibilityFaults(page), [], `${colorScheme} ${page.url()}`);
      }
    });
  });

  await t.test('fits a narrow window, where the sidebar is a menu', async (t) => {
    const page = await open(t, 400);
    await tour(page);
    await goWithin(page, '/');
    await button(page, 'Menu').click();
    assert.deepEqual(await accessibilityFaults(page), []);
    await page.getByRole('link', { name: 'Live' }).click();
    await page.getByRole('navigation', { name: 'Views' }).waitFor({ state: 'hidden' });
  });
});
