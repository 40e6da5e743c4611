// What has just happened to a memory: a new one springs in, and one that is recalled pulses.
import { onScreen, type Viewport } from './camera';
import { type Colours, circle, drawNode, type Pen, radiusOf } from './marks';
import { isPlaced, type Node } from './model';

export type EffectKind = 'spring' | 'pulse';

const LASTS_MS = 1800;
const MOST_AT_ONCE = 60;
const RIPPLE_REACH = 30;

export const wantsCalm = matchMedia('(prefers-reduced-motion: reduce)');

/** From nothing past full size, and back. `time` runs from 0 to 1. */
const spring = (time: number) => 1 - Math.exp(-7 * time) * Math.cos(16 * time);
const swell = (time: number) => 1 + 0.5 * Math.sin(Math.PI * Math.min(1, 2.5 * time));

export class Effects {
  /** Each begins with the first frame that has its node. */
  readonly #running = new Map<Node, { kind: EffectKind; began?: number }>();

  get areRunning(): boolean {
    return this.#running.size > 0;
  }

  /** Whether the node is drawn here, and must be left out of the map. */
  hides(node: Node): boolean {
    return this.#running.get(node)?.kind === 'spring';
  }

  start(kind: EffectKind, nodes: Node[]): void {
    for (const node of nodes) {
      if (this.#running.size < MOST_AT_ONCE && !this.hides(node)) this.#running.set(node, { kind });
    }
  }

  /** Returns whether a node is now to be drawn with the map. */
  dropEnded(now: number): boolean {
    const ended = [...this.#running].filter(([, { began = now }]) => now - began >= LASTS_MS);
    for (const [node] of ended) this.#running.delete(node);
    return ended.some(([, { kind }]) => kind === 'spring');
  }

  draw(pen: Pen, view: Viewport, colours: Colours, now: number, isShown: (node: Node) => boolean): void {
    for (const [node, effect] of this.#running) {
      effect.began ??= now;
      if (!isPlaced(node) || !isShown(node)) continue;
      const time = wantsCalm.matches ? 0.6 : (now - effect.began) / LASTS_MS;
      const at = onScreen(node, view);
      const radius = radiusOf(node, view);
      pen.strokeStyle = pen.fillStyle = effect.kind === 'spring' ? colours.accent : colours[node.category];
      pen.lineWidth = 1.5;
      for (const age of [time, 1.35 * time - 0.35].filter((one) => one > 0)) {
        circle(pen, at, radius + RIPPLE_REACH * Math.min(1, 0.4 + 0.5 * view.k) * (1 - (1 - age) ** 3));
        pen.globalAlpha = 0.16 * (1 - age);
        pen.fill();
        pen.globalAlpha = 0.9 * (1 - age) ** 1.5;
        pen.stroke();
      }
      pen.globalAlpha = 1;
      drawNode(pen, colours, node, at, radius * (effect.kind === 'spring' ? spring(time) : swell(time)));
    }
  }
}
