// The dashboard's graph, judged by what it draws on its canvas.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { becomes, button, showsRows, useBrowser } from './support/browser.mjs';
import { Canvas } from './support/canvas.mjs';
import { eventually, WORDS_ONLY, World } from './support/world.mjs';

const visit = useBrowser();
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const nearest = (discs, point) => Math.min(...discs.map((disc) => distance(disc, point)));

function smallWorld(t) {
  const world = new World(t, WORDS_ONLY);
  const old = world.save('Queue on Redis', ['--category', 'decision']);
  const queue = world.save('Queue on NATS', ['--category', 'decision', '--tags', 'jobs', '--supersedes', old]);
  world.save('Retry twice', ['--category', 'pattern', '--tags', 'jobs']);
  world.save('Logo is teal');
  world.save('Posts are drafts', [], { cwd: world.repo('blog') });
  return { world, queue };
}

test('what another process saves springs in, and what it recalls pulses', async (t) => {
  const { world } = smallWorld(t);
  const agent = await world.serve({ client: 'night-agent' });
  const page = await visit(t, world, '/graph');
  const canvas = await Canvas.watch(page);
  const framesOf = async (action, said) => {
    await canvas.takeFrames();
    await action();
    await page.getByRole('link', { name: `night-agent ${said} Workers drain first` }).waitFor();
    await canvas.atRest();
    return canvas.takeFrames();
  };
  const sizesIn = (frames) => frames.flatMap(({ discs }) => discs.filter(({ opacity }) => opacity === 1));

  const saving = await framesOf(() => agent.save('Workers drain first', { tags: ['jobs'], category: 'task' }), 'saved');
  assert.equal((await canvas.now()).map.discs.length, 6);
  const node = await canvas.hover('Workers drain first');
  const sizes = sizesIn(saving).map(({ radius }) => radius);
  assert.equal(sizes[0], 0);
  assert.ok(Math.abs(sizes.at(-1) / node.radius - 1) < 0.25, String(sizes));
  assert.ok(sizesIn(saving).every(({ colour }) => colour === node.colour));

  await canvas.pointAt({ x: 1, y: 1 });
  await canvas.atRest();
  const recalling = await framesOf(() => agent.call('recall', { query: 'drain' }), 'recalled');
  const ripples = recalling.flatMap(({ rings }) => rings.slice(0, 1));
  assert.ok(ripples.every((ring) => distance(ring, node) < 1));
  assert.ok(ripples.at(-1).radius > ripples[0].radius && ripples.at(-1).opacity < ripples[0].opacity);

  await agent.call('forget', { id: world.json(['recall', 'drain']).hits[0].id });
  await becomes(async () => (await canvas.now()).map.discs.length, 5);
  world.load([{ content: 'Imported one' }, { content: 'Imported two' }]);
  await becomes(async () => (await canvas.now()).map.discs.length, 7);
});

test('hovering lights the neighbours, a click opens, and a drag moves a node or the map', async (t) => {
  const { world } = smallWorld(t);
  const page = await visit(t, world, '/graph');
  const canvas = await Canvas.watch(page);
  const { map, screen } = await canvas.now();
  assert.equal(map.arrows, 1);
  assert.equal(map.rings.length, 1, 'the superseded memory is hollow');
  assert.equal(new Set(map.discs.map(({ colour }) => colour)).size, 4);
  assert.deepEqual(
    screen.labels.slice(0, 2).map(({ text }) => text),
    ['shop', 'blog'],
  );
  assert.deepEqual((await canvas.reload()).map.discs, map.discs);

  const node = await canvas.hover('Queue on NATS');
  const lit = (await canvas.now()).screen;
  assert.ok(lit.opacity < 0.5);
  assert.equal(lit.discs.length, 3);

  const target = { x: node.x + 50, y: node.y + 40 };
  await page.mouse.down();
  await canvas.pointAt(target, { steps: 4 });
  assert.ok(nearest((await canvas.atRest()).map.discs, target) < 2);
  await page.mouse.up();
  const before = (await canvas.atRest()).map.discs;
  assert.doesNotMatch(page.url(), /open=/);

  await canvas.pointAt({ x: 5, y: 100 });
  await page.mouse.down();
  await canvas.pointAt({ x: 45, y: 100 }, { steps: 2 });
  await page.mouse.up();
  await page.keyboard.press('ArrowUp');
  const after = (await canvas.atRest()).map.discs;
  assert.deepEqual([after[0].x - before[0].x, after[0].y - before[0].y].map(Math.round), [40, 60]);

  await canvas.hover('Retry twice');
  await page.mouse.down();
  await page.mouse.up();
  await page.getByRole('heading', { name: 'Retry twice' }).waitFor();
});

test('search highlights, filters hide, and the list and the local graph have the same memories', async (t) => {
  const { world, queue } = smallWorld(t);
  const page = await visit(t, world, '/graph');
  const canvas = await Canvas.watch(page);
  const bright = async () => (await canvas.now()).map.discs.filter(({ opacity }) => opacity === 1).length;
  await page.getByLabel('Highlight').fill('queue');
  await becomes(bright, 2);
  await page.getByLabel('Highlight').fill('');
  await button(page, 'Superseded by').click();
  await becomes(async () => (await canvas.now()).map.arrows, 0);
  await button(page, 'Decision').click();
  await becomes(bright, 3);
  await page.getByLabel('Project').selectOption('shop');
  await becomes(bright, 2);
  await button(page, 'List').click();
  await showsRows(page, ['Retry twice', 'Logo is teal']);
  await page.reload();
  await page.getByLabel('Tag', { exact: true }).fill('jobs');
  await showsRows(page, ['Retry twice']);

  await page.goto(new URL(`/graph?open=${queue}`, page.url()).href);
  await button(page, 'Show its neighbours in the graph').click();
  await page.getByRole('heading', { name: 'Local graph' }).waitFor();
  await page.getByText('3 memories · 2 links').waitFor();
  await becomes(bright, 3);
});

test('labels appear with zoom, and never overlap', async (t) => {
  const world = new World(t, WORDS_ONLY);
  world.load(Array.from({ length: 900 }, (_, n) => ({ content: `Note ${n} of many`, tags: [`t${n % 30}`] })));
  const page = await visit(t, world, '/graph');
  const canvas = await Canvas.watch(page);
  const counts = [];
  await canvas.pointAt({ x: 560, y: 380 });
  for (let step = 0; step < 4; step++) {
    await page.mouse.move(0, 0);
    const { labels } = (await canvas.atRest()).screen;
    counts.push(labels.length);
    for (const [at, a] of labels.entries()) {
      const touches = (b) => Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < 12;
      assert.equal(labels.slice(at + 1).find(touches), undefined, a.text);
    }
    await canvas.pointAt({ x: 560, y: 380 });
    await page.mouse.wheel(0, -380);
    await eventually(async () => (await canvas.takeFrames()).length > 0);
  }
  assert.ok(counts[0] < 10 && counts.at(-1) > 30, String(counts));
});
