// Watches what a page draws on its canvases.
import { eventually, sleep } from './world.mjs';

/** Runs in the page. `map` is the latest picture of the nodes, and `screen` the latest frame, which has the rest. */
function record() {
  const blank = () => ({ discs: [], rings: [], labels: [], arrows: 0, opacity: 1, shift: { x: 0, y: 0 } });
  window.drawn = { map: blank(), screen: blank(), frames: [] };
  const proto = CanvasRenderingContext2D.prototype;
  const watch = (method, note) => {
    const original = proto[method];
    proto[method] = function (...args) {
      note(this, window.drawn[this.canvas.isConnected ? 'screen' : 'map'], ...args);
      return original.apply(this, args);
    };
  };
  let path = {};
  watch('clearRect', (pen) => {
    window.drawn[pen.canvas.isConnected ? 'screen' : 'map'] = blank();
    if (pen.canvas.isConnected) window.drawn.frames.push(window.drawn.screen);
  });
  watch('beginPath', () => (path = { lines: 0 }));
  watch('arc', (_pen, _frame, x, y, radius) => (path = { x, y, radius }));
  watch('lineTo', () => path.lines++);
  watch('stroke', (pen, frame) => path.radius && frame.rings.push({ ...path, opacity: pen.globalAlpha }));
  watch('drawImage', (pen, frame) => {
    frame.opacity = pen.globalAlpha;
    frame.shift = { x: pen.getTransform().e, y: pen.getTransform().f };
  });
  watch('fill', (pen, frame) => {
    if ('radius' in path) frame.discs.push({ ...path, colour: pen.fillStyle, opacity: pen.globalAlpha });
    if (path.lines === 2) frame.arrows++;
  });
  watch('fillText', (pen, frame, text, x, y) => frame.labels.push({ text, x, y, width: pen.measureText(text).width }));
}

/** Runs in the page. It is busy while the layout's worker has a job, or a frame is asked for. */
function followWork() {
  const work = new Set();
  window.isBusy = () => work.size > 0;
  window.Worker = class extends Worker {
    #job;
    constructor(url) {
      super(url);
      this.addEventListener('message', ({ data }) => data.isSettled && data.job === this.#job && work.delete(this));
    }
    postMessage(order) {
      this.#job = order.job ?? this.#job;
      work.add(this);
      super.postMessage(order);
    }
  };
  const { requestAnimationFrame: request, cancelAnimationFrame: cancel } = window;
  window.requestAnimationFrame = (draw) => {
    const id = request((now) => {
      work.delete(id);
      draw(now);
    });
    work.add(id);
    return id;
  };
  window.cancelAnimationFrame = (id) => {
    work.delete(id);
    cancel(id);
  };
}

export class Canvas {
  /** Reloads the page, to see it draw from the start. */
  static async watch(page) {
    await page.addInitScript(record);
    await page.addInitScript(followWork);
    const canvas = Object.assign(new Canvas(), { page });
    await canvas.reload();
    return canvas;
  }

  async reload() {
    await this.page.reload();
    await eventually(() => this.page.evaluate('drawn.map.discs.length > 0'));
    return this.atRest();
  }

  /** Waits until the layout has settled and no more frames are drawn, and gives the last. */
  async atRest() {
    const count = () => this.page.evaluate('isBusy() ? NaN : drawn.frames.length');
    await eventually(async () => (await count()) === (await sleep(100).then(count)));
    return this.now();
  }

  /** The map's discs are given where they are on the screen. */
  async now() {
    const { map, screen } = await this.page.evaluate('({ map: drawn.map, screen: drawn.screen })');
    const discs = map.discs.map((disc) => ({ ...disc, x: disc.x + screen.shift.x, y: disc.y + screen.shift.y }));
    return { map: { ...map, discs }, screen };
  }

  /** The frames since the last call. */
  takeFrames() {
    return this.page.evaluate('drawn.frames.splice(0)');
  }

  async pointAt({ x, y }, options) {
    const box = await this.page.locator('canvas').boundingBox();
    await this.page.mouse.move(box.x + x, box.y + y, options);
    await this.page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
  }

  /** Points at one node after another until it is the one with this title, and gives its disc. */
  async hover(title) {
    for (const disc of (await this.now()).map.discs) {
      await this.pointAt(disc);
      if ((await this.now()).screen.labels[0]?.text === title) return disc;
    }
    throw new Error(`no node is called ${title}`);
  }
}
