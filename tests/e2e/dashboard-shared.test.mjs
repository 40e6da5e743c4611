// The dashboard of a machine that is connected to a shared server.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { becomes, button, expectFailedRequests, showsRows, useBrowser } from './support/browser.mjs';
import { connect, HttpServer, sharing } from './support/http.mjs';

const visit = useBrowser();

for (const flags of [['--owner'], ['--global'], ['--project', 'shop']]) {
  test(`it shows and edits the server's memory, live, with a token of [${flags}]`, async (t) => {
    const { host, server, machine } = await sharing(t);
    const [desk, laptop] = [machine('desk'), machine('laptop', { connects: false })];
    const id = desk.save('Money is cents');
    laptop.save('Only on the laptop');
    const token = host.ok(['token', 'add', 'laptop', ...flags], { cwd: host.home }).trim();
    connect(laptop, server, token, '--no-upload');
    const page = await visit(t, laptop);
    const goTo = (name) => page.getByRole('navigation', { name: 'Views' }).getByRole('link', { name }).click();
    await page.getByText(`Shared: ${server.url}`).waitFor();
    await page.getByText('Nothing needs you.').waitFor();
    const hasGlobal = flags.includes('--owner') || flags.includes('--global');
    assert.equal((await page.getByRole('link', { name: /^Global/ }).count()) > 0, hasGlobal);
    await goTo('shop');
    await showsRows(page, ['Money is cents']);
    desk.save('Logo is teal');
    await showsRows(page, ['Logo is teal', 'Money is cents']);

    await page.getByRole('link', { name: /Money is cents/ }).click();
    await button(page, 'Edit').click();
    await page.getByLabel('Content').fill('Money is whole cents');
    await button(page, 'Save').click();
    await becomes(() => desk.memory(id).content, 'Money is whole cents');
    for (const [view, text] of [
      ['Graph', '2 memories'],
      ['Timeline', 'edited by token/laptop'],
      ['Live', hasGlobal ? 'token/desk' : 'closed to this token'],
      ['Review', 'Nothing waits for you'],
      ['Persona', 'It is empty'],
      ['Settings', 'The memory is shared'],
    ]) {
      await goTo(view);
      await page.getByText(text).first().waitFor();
    }
    assert.equal(await page.getByRole('alert').count(), 0);
  });
}

test('it says when the shared server is away, and goes on when it is back', async (t) => {
  const { host, server, machine } = await sharing(t);
  const laptop = machine('laptop');
  laptop.save('Money is cents');
  const page = await visit(t, laptop, '/timeline');
  await showsRows(page, ['Money is cents']);
  await server.kill();
  await page.getByRole('status').getByText(server.url).waitFor();
  await page.getByRole('link', { name: /^shop/ }).click();
  await page.keyboard.press('c');
  await page.getByLabel('Content').fill('Logo is teal');
  await button(page, 'Save').click();
  await page.getByText(/^Queued/).waitFor();
  await HttpServer.start(host, { port: server.port });
  await showsRows(page, ['Logo is teal', 'Money is cents']);
  await page.getByRole('status').getByText(server.url).waitFor({ state: 'detached' });
  await expectFailedRequests(page);
});
