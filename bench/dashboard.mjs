// Measures the dashboard in headless Chromium, which draws without a GPU: ./dev exec node bench/dashboard.mjs
// It needs build/lumen, what './dev e2e' installs, and Chromium at $LUMEN_BROWSER or /usr/bin/chromium.
// Arguments name the parts to run, out of PARTS. Filling the stores takes minutes: --keep FOLDER saves them for next time.
import fs from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { Dashboard, launchBrowser, listPath } from '../tests/e2e/support/browser.mjs';
import { sleep, World } from '../tests/e2e/support/world.mjs';

const PROJECTS = ['shop', 'blog', 'billing', 'tools'];
const RUNS = 5;

const { values: options, positionals } = parseArgs({ options: { keep: { type: 'string' } }, allowPositionals: true });

const readSet = (name) =>
  fs
    .readFileSync(new URL(`data/coding-notes/${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const notes = readSet('corpus');

/** Each is the title of one note of the set, and the first sentence of another. */
function compose(count, first = 0) {
  return Array.from({ length: count }, (_, at) => {
    const number = first + at;
    const { title, category, tags } = notes[number % notes.length];
    const { text } = notes[(7 * number + Math.floor(number / notes.length)) % notes.length];
    return { title: `${title} ${number}`, content: text.split('. ')[0], category, tags };
  });
}

const share = (values, part) => values.toSorted((a, b) => a - b)[Math.floor(part * (values.length - 1))];

function report(what, values, unit, target = '') {
  const range = values.length > 1 ? ` (${Math.round(share(values, 0))} to ${Math.round(share(values, 1))})` : '';
  console.log(`${what.padEnd(52)}${`${Math.round(share(values, 0.5))} ${unit}${range}`.padEnd(28)}${target}`);
}

async function repeat(times, measure) {
  const values = [];
  for (let run = 0; run < times; run++) values.push(await measure(run));
  return values;
}

/** Runs in the page, and notes when things reach the screen. */
function instrument() {
  window.painted = () =>
    new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))));
  window.firstRow = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector('.page .row time')) return;
      observer.disconnect();
      resolve(painted());
    });
    observer.observe(document, { childList: true, subtree: true });
  });
  window.firstNodes = new Promise((resolve) => {
    const { arc } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.arc = function (...args) {
      CanvasRenderingContext2D.prototype.arc = arc;
      resolve(painted());
      arc.apply(this, args);
    };
  });
  window.settled = new Promise((resolve) => {
    window.Worker = class extends Worker {
      constructor(url) {
        super(url);
        this.addEventListener('message', ({ data }) => data.isSettled && resolve(performance.now()));
      }
    };
  });
  const { json } = Response.prototype;
  Response.prototype.json = async function () {
    const answer = await json.call(this);
    if (this.url.endsWith('/recall')) setTimeout(() => window.onRecall?.(painted()));
    return answer;
  };
  addEventListener('keydown', ({ timeStamp }) => {
    window.answered = new Promise((resolve) => {
      window.onRecall = resolve;
    }).then((end) => end - timeStamp);
  });
  window.frameRate = async (step) => {
    const start = performance.now();
    let frames = 0;
    for (; performance.now() - start < 2000; frames++) {
      step((performance.now() - start) / 1000);
      await new Promise(requestAnimationFrame);
    }
    return (1000 * frames) / (performance.now() - start);
  };
}

/** Runs in the page. Drags the map round in circles. */
async function pan() {
  const canvas = document.querySelector('canvas');
  const send = (type, time) => {
    const at = { clientX: 800 + 150 * Math.sin(4 * time), clientY: 450 + 100 * Math.cos(4 * time) };
    canvas.dispatchEvent(new MouseEvent(type, { ...at, bubbles: true, view: window }));
  };
  send('mousedown', 0);
  const rate = await frameRate((time) => send('mousemove', time));
  send('mouseup', 0);
  return rate;
}

function fill(world, { count, projects, flags }) {
  const kept = options.keep && join(options.keep, String(count));
  if (kept && fs.existsSync(kept)) {
    fs.rmSync(world.project, { recursive: true });
    fs.cpSync(kept, world.home, { recursive: true });
    return;
  }
  const each = count / projects.length;
  projects.forEach((name, at) => {
    world.load(compose(each, at * each), flags, { cwd: name === 'shop' ? world.project : world.repo(name) });
  });
  if (kept) fs.cpSync(world.home, kept, { recursive: true });
}

/** Gives `measure` a world with that store, and a way to visit its dashboard with nothing cached. */
async function withStore(store, measure) {
  const cleanups = [];
  const world = new World({ after: (cleanup) => cleanups.push(cleanup) });
  try {
    fill(world, store);
    const env = store.flags.length > 0 ? { LUMEN_MEANING: 'off' } : {};
    const { url, key } = await Dashboard.start(world, { env });
    const visit = async (path, action) => {
      const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
      await page.addInitScript(instrument);
      await sleep(1000); // The browser is still starting the tab.
      await page.goto(`${url}${path}#key=${key}`, { waitUntil: 'commit' });
      return action(page).finally(() => page.close());
    };
    await measure({ world, url, visit });
  } finally {
    for (const cleanup of cleanups) await cleanup();
  }
}

async function measureGraph(visit, size, targets) {
  const drawn = await repeat(RUNS, () => visit('/graph', (page) => page.evaluate('firstNodes')));
  report(`Graph of ${size}: drawn`, drawn, 'ms', targets.drawn);
  await visit('/graph', async (page) => {
    report(`Graph of ${size}: settled`, [await page.evaluate('settled')], 'ms');
    const rates = await repeat(4, async () => {
      await sleep(1500);
      const rate = await page.evaluate(pan);
      for (const key of '++') await page.keyboard.press(key);
      return rate;
    });
    report(`Graph of ${size}: panning, at four scales`, rates, 'fps', targets.panning);
  });
}

async function measureSearch(page) {
  const times = [];
  for (const { text } of readSet('queries')
    .filter((query) => query.kind === 'question')
    .slice(0, 4)) {
    await page.getByRole('searchbox').fill('');
    for (const key of text.slice(0, 30)) {
      await page.keyboard.type(key);
      if (key !== ' ') times.push(await page.evaluate('answered'));
    }
  }
  report('Search: results after a key', times, 'ms', 'under 100');
}

async function measureLive(world, page) {
  const agent = await world.serve();
  await page.getByRole('heading', { name: 'Live' }).waitFor();
  const times = await repeat(10, async (run) => {
    await sleep(300 + 37 * run);
    await agent.save(`Live note ${run}`);
    return page.evaluate(async (text) => {
      const start = performance.now();
      while (!document.body.textContent.includes(text)) await painted();
      return performance.now() - start;
    }, `Live note ${run}`);
  });
  report("Live: another process's save shown after", times, 'ms', 'under 500');
}

async function measureBundle({ url }) {
  let bytes = 0;
  for (const name of ['index.html', 'main.js', 'main.css', 'layout.worker.js']) {
    bytes += gzipSync(await (await fetch(`${url}/assets/${name}`)).bytes()).length;
  }
  report('Bundle, gzipped, without fonts', [bytes / 1000], 'KB', 'under 200');
}

async function measurePaint({ visit }) {
  const paints = await repeat(RUNS, () => visit('/', (page) => page.evaluate('firstRow')));
  report('First useful paint with 10,000', paints, 'ms', 'under 300');
}

async function measureList(page) {
  report('List of 100,000: first rows', [await page.evaluate('firstRow')], 'ms');
  const scroll = () => frameRate((time) => document.querySelector('.scroller').scrollTo(0, 2e6 + 3000 * time));
  report('List of 100,000: scrolling', [await page.evaluate(scroll)], 'fps');
}

const SMALL = { count: 2000, projects: PROJECTS, flags: [] };
const LARGE = { count: 10_000, projects: PROJECTS, flags: [] };
const HUGE = { count: 100_000, projects: ['shop'], flags: ['--no-vectors'] };

const PARTS = {
  bundle: [SMALL, measureBundle],
  'small-graph': [SMALL, ({ visit }) => measureGraph(visit, '2,000', { panning: '60' })],
  paint: [LARGE, measurePaint],
  search: [LARGE, ({ visit }) => visit('/search', measureSearch)],
  graph: [LARGE, ({ visit }) => measureGraph(visit, '10,000', { drawn: 'under 2,000', panning: '30 or more' })],
  live: [LARGE, ({ world, visit }) => visit('/live', (page) => measureLive(world, page))],
  list: [HUGE, ({ world, visit }) => visit(listPath(world).replace('?', ''), measureList)],
};

const chosen = (positionals.length > 0 ? positionals : Object.keys(PARTS)).map((name) => {
  if (!Object.hasOwn(PARTS, name)) throw new Error(`no part is called ${name}; choose from ${Object.keys(PARTS)}`);
  return PARTS[name];
});

process.env.LUMEN_BROWSER ??= '/usr/bin/chromium';
const browser = await launchBrowser();
try {
  for (const [store, parts] of Map.groupBy(chosen, ([store]) => store)) {
    await withStore(store, async (dashboard) => {
      for (const [, measure] of parts) await measure(dashboard);
    });
  }
} finally {
  await browser.close();
}
