// Who the dashboard's server answers, and that stored text stays text on its page.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { button, Dashboard, expectFailedRequests, listPath, memoryPath, useBrowser } from './support/browser.mjs';
import { HttpServer } from './support/http.mjs';
import { eventually, WORDS_ONLY, World } from './support/world.mjs';

const visit = useBrowser();
const keyFile = (world) => path.join(path.dirname(world.json(['status']).config_file), 'dashboard', 'key');

test('the API needs the key, and refuses a foreign Host or Origin', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.save('Money is cents');
  const { url, key, port } = await Dashboard.start(world);
  assert.equal(url, `http://127.0.0.1:${port}`);
  assert.equal(fs.statSync(keyFile(world)).mode & 0o777, 0o600);
  const client = Object.assign(new HttpServer(), { url });
  for (const route of ['/v1/operations/list_memories', '/ui/config', '/ui/clients', '/ui/key']) {
    for (const [status, token, headers] of [
      [200, key, { origin: url }],
      [401, null, {}],
      [401, `${key}x`, {}],
      [403, key, { host: `rebound.example:${port}` }],
      [403, key, { origin: 'https://page.example' }],
      [403, key, { origin: `http://127.0.0.1:${port + 1}` }],
      [403, key, { origin: 'null' }],
    ]) {
      const answer = await client.post(route, {}, { token, headers });
      assert.equal(answer.status, status, `${route} ${JSON.stringify(headers)}`);
      assert.equal(answer.headers['access-control-allow-origin'], undefined);
    }
  }
  assert.equal((await client.get('/', { headers: { host: 'rebound.example' } })).status, 403);
  const front = await fetch(url);
  assert.match(front.headers.get('content-security-policy'), /^default-src 'none'.*frame-ancestors 'none'/);
  assert.doesNotMatch(front.headers.get('content-security-policy'), /unsafe|\*|data:/);
  assert.ok(!(await front.text()).includes(key));
});

test('it listens on the loopback alone', { skip: process.platform !== 'linux' }, async (t) => {
  const { port } = await Dashboard.start(new World(t, WORDS_ONLY));
  const hex = port.toString(16).toUpperCase().padStart(4, '0');
  const sockets = ['/proc/net/tcp', '/proc/net/tcp6']
    .filter(fs.existsSync)
    .map((file) => fs.readFileSync(file, 'utf8'));
  const listening = [...sockets.join('').matchAll(new RegExp(`(\\w+):${hex} \\S+ 0A`, 'g'))];
  assert.deepEqual(
    listening.map(([, address]) => address),
    ['0100007F'],
  );
});

test('the browser is started with a ticket that works once, and never with the key', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const opener = world.write('bin/opener', `#!/bin/sh\nprintf %s "$1" > ${world.path('opened')}\n`);
  fs.chmodSync(opener, 0o755);
  const { url, key } = await Dashboard.start(world, { env: { BROWSER: opener }, opens: true });
  await eventually(() => fs.existsSync(world.path('opened')) && world.read('opened'));
  const [address, ticket] = world.read('opened').split('/#ticket=');
  assert.ok(address === url && ticket !== key);
  const client = Object.assign(new HttpServer(), { url });
  assert.equal((await client.post('/ui/config', {}, { token: ticket })).status, 401);
  assert.equal((await client.post('/ui/key', {}, { token: ticket })).json.result, key);
  assert.equal((await client.post('/ui/key', {}, { token: ticket })).status, 401);
});

test('a wrong link locks no browser out, and a right one lets a locked browser in', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.save('Money is cents');
  const dashboard = await Dashboard.start(world);
  const page = await visit(t, dashboard);
  const load = async (fragment, shown) => {
    await page.goto('about:blank');
    await page.goto(`${dashboard.url}/${fragment}`);
    await page.getByText(shown).waitFor();
  };
  await load('#key=wrong', 'Money is cents');
  await page.evaluate('localStorage.clear()');
  await load('#key=wrong', 'This browser has no key yet');
  await page.goto(`${dashboard.url}/#key=${dashboard.key}`);
  await page.getByText('Money is cents').waitFor();
  await page.evaluate('localStorage.clear()');
  world.write(path.join(path.dirname(keyFile(world)), 'ticket'), 'once');
  await load('#ticket=once', 'Money is cents');
  await expectFailedRequests(page);
});

test('after one visit a bookmark works across restarts, until the key is removed', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.save('Money is cents');
  const first = await Dashboard.start(world);
  const page = await visit(t, first);
  assert.equal(page.url(), `${first.url}/`);
  await page.goto('about:blank');
  await first.stop();
  await Dashboard.start(world, { port: first.port });
  await page.goto(first.url);
  await page.getByText('Money is cents').waitFor();
  fs.rmSync(keyFile(world));
  await page.getByText('This browser has no key yet').waitFor();
  assert.equal(await page.getByText('Money is cents').count(), 0);
  await page.goto('about:blank');
  await expectFailedRequests(page);
});

test('stored text stays text in every view, and Markdown loads no image', async (t) => {
  const markup = '<img src=x class=planted><b class=planted>bold</b>';
  const world = new World(t, WORDS_ONLY);
  const agent = await world.serve({ client: '<b class=planted>' });
  const content = [
    markup,
    '<script class=planted>document.title = "ran"</script>',
    '![chart](https://images.example/a.png)',
    '[run](javascript:void(0)) [local](/settings) [docs](https://docs.example/a"class="planted)',
    'The limit is 10 MB',
  ].join('\n\n');
  const id = await agent.save(content, { title: markup, tags: ['<b class=planted>'], source: markup });
  await agent.call('recall', { query: 'bold' });
  await agent.call('update_persona', { name: 'SOUL.md', content });
  world.ok(['persona', 'set', 'SOUL.md', '-'], { input: content });
  const page = await visit(t, world, memoryPath(world, id));
  await page.locator('.prose').getByText('Image: chart').waitFor();
  const links = await page.locator('.prose a').evaluateAll((all) => all.map(({ host, rel }) => `${host} ${rel}`));
  assert.deepEqual(links, ['images.example noreferrer', 'docs.example noreferrer']);

  const views = ['/', '/search?q=bold', '/graph?as=list', '/timeline', '/live', '/review', '/persona', '/settings'];
  for (const view of [...views, listPath(world), memoryPath(world, id)]) {
    await page.goto(new URL(view, page.url()).href);
    await page.getByText('<b class=planted>').first().waitFor();
    assert.equal(await page.locator('.planted, img, main script').count(), 0, view);
  }
  await button(page, 'Edit').click();
  await button(page, 'Preview').click();
  await page.locator('.prose').getByText(markup).waitFor();
  assert.equal(await page.locator('.planted, img').count(), 0);
});
