// Runs one job of the layout at a time, reports as it goes, and sleeps once it has settled.
import { arrange, type Forces, relax } from './forces';
import type { Order, Pin, Progress } from './jobs';

const SLICE_MS = 30;

let job = 0;
let forces: Forces | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

function run() {
  if (!forces) return;
  const end = performance.now() + SLICE_MS;
  do forces.tick();
  while (forces.alpha() >= forces.alphaMin() && performance.now() < end);

  const bodies = forces.nodes();
  const points = new Float32Array(bodies.length * 2);
  bodies.forEach(({ x, y }, at) => {
    points[at * 2] = x;
    points[at * 2 + 1] = y;
  });
  const progress: Progress = { job, points, isSettled: forces.alpha() < forces.alphaMin() };
  postMessage(progress, { transfer: [points.buffer] });
  if (!progress.isSettled) timer = setTimeout(run);
}

function pin({ node, point }: Pin) {
  if (!forces) return;
  Object.assign(forces.nodes()[node], { fx: point?.x, fy: point?.y });
  // Letting go only eases the strain, so that the node stays about where it was put.
  forces.alpha(Math.max(forces.alpha(), point ? 0.4 : 0.05));
}

self.onmessage = ({ data: order }: MessageEvent<Order>) => {
  if (order.kind === 'pin') {
    pin(order);
  } else {
    job = order.job;
    forces = order.kind === 'arrange' ? arrange(order) : relax(order);
  }
  clearTimeout(timer);
  timer = setTimeout(run);
};
