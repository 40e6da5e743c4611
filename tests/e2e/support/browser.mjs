// `lumen ui` in a real Chromium. A test fails if its page logs an error or asks another origin for anything.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { after } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { chromium } from 'playwright-core';
import { BINARY, directly, eventually, sleep } from './world.mjs';

export function launchBrowser() {
  return chromium.launch({
    executablePath: process.env.LUMEN_BROWSER,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
}

/** A running `lumen ui`, which the world stops. */
export class Dashboard {
  pages = [];

  static async start(
    world,
    { args = [], port = 0, opens = false, env = {}, cwd = world.project, through = directly } = {},
  ) {
    const dashboard = new Dashboard();
    const words = ['ui', '--port', String(port), ...(opens ? [] : ['--no-open']), ...args];
    const child = spawn(...through([BINARY, ...words]), { cwd, env: { ...world.env, ...env } });
    let errors = '';
    child.stderr.on('data', (bytes) => {
      errors += bytes;
    });
    dashboard.process = child;
    dashboard.ended = once(child, 'close');
    world.servers.push(dashboard);
    const [printed] = await Promise.race([once(child.stdout, 'data'), dashboard.ended.then(() => [''])]);
    assert.ok(printed, errors);
    const link = new URL(String(printed).trim());
    return Object.assign(dashboard, { url: link.origin, port: Number(link.port), key: link.hash.split('=')[1] });
  }

  async stop() {
    this.process.kill();
    await this.ended;
  }

  /** Closes its pages first, which would report that the server has gone. */
  async kill() {
    await Promise.all(this.pages.map((page) => page.finish()));
    await this.stop();
  }

  /** A page at `path`, opened by the printed link. A test empties `page.problems` of those that it expects. */
  async open(t, browser, path = '/', options = {}) {
    const context = await browser.newContext({
      viewport: { width: 1360, height: 860 },
      colorScheme: 'dark',
      ...options,
    });
    const page = await context.newPage();
    page.setDefaultTimeout(20_000);
    page.problems = [];
    page.on('pageerror', (error) => page.problems.push(String(error)));
    page.on('console', (message) => message.type() === 'error' && page.problems.push(message.text()));
    context.on('request', (request) => request.url().startsWith(`${this.url}/`) || page.problems.push(request.url()));
    let closing;
    page.finish = () => {
      closing ??= Promise.all([[...page.problems], context.close()]).then(([problems]) => problems);
      return closing;
    };
    this.pages.push(page);
    t.after(async () => assert.deepEqual(await page.finish(), []));
    await page.goto(`${this.url}${path}#key=${this.key}`);
    await page.getByRole('heading').first().waitFor();
    return page;
  }
}

/** The serious and critical findings of axe-core. */
export async function accessibilityFaults(page) {
  if (!(await page.evaluate('"axe" in window'))) {
    await page.evaluate(fs.readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'));
  }
  const { violations } = await page.evaluate('axe.run({ resultTypes: ["violations"], preload: false })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

/** One browser for a file's tests. Returns the function that starts a world's dashboard and opens a page of it. */
export function useBrowser() {
  const launching = launchBrowser();
  after(async () => (await launching).close());
  return async (t, from, path, options) => {
    const dashboard = from instanceof Dashboard ? from : await Dashboard.start(from);
    return dashboard.open(t, await launching, path, options);
  };
}

/** Changes the view as a link in the page does, which is quicker than loading the page anew. */
export const goWithin = (page, path) =>
  page.evaluate((href) => {
    history.pushState(null, '', href);
    dispatchEvent(new PopStateEvent('popstate'));
  }, path);

/** The path of a project's list, with a query. */
export function listPath(world, name = 'shop', query = {}) {
  const { id } = world.json(['projects']).projects.find((project) => project.name === name);
  return `/projects/${id}?${new URLSearchParams(query)}`;
}

/** The path that opens a memory of the project `shop`. */
export const memoryPath = (world, id) => listPath(world, 'shop', { open: id, in: world.memory(id).project_id });

export const button = (within, name) => within.getByRole('button', { name, exact: true });

/** Waits until `read` gives `expected`, and otherwise fails with the difference. */
export async function becomes(read, expected) {
  for (let tries = 0; tries < 400 && !isDeepStrictEqual(await read(), expected); tries++) await sleep(50);
  assert.deepEqual(await read(), expected);
}

/** Waits until the view's rows have these titles. */
export const showsRows = (page, titles) => becomes(() => page.locator('.page .row .title').allTextContents(), titles);

/** Takes the browser's reports of failed requests off the page's problems. There must be one. */
export async function expectFailedRequests(page) {
  const isReport = (problem) => problem.startsWith('Failed to load resource');
  await eventually(() => page.problems.some(isReport));
  page.problems = page.problems.filter((problem) => !isReport(problem));
}
