// The map as a bitmap. A pan only shifts it, and one with many marks is too slow to paint for each frame.
import type { Viewport } from './camera';
import { type Colours, drawEdges, drawGlows, drawNodes, type Island, type Pen } from './marks';
import type { Edge, Node } from './model';

export interface Scene {
  nodes: Node[];
  edges: Edge[];
  islands: Island[];
  /** With a search, the nodes that it finds. */
  matches?: Node[];
}

const MOST_MARKS_FOR_A_FRAME = 2000;

/** Gives the canvas a size in CSS pixels, and clears it. */
export function prepare(pen: Pen, { width, height }: Viewport): void {
  const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (pen.canvas.width !== across || pen.canvas.height !== down)
    Object.assign(pen.canvas, { width: across, height: down });
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width + 1, height + 1);
}

export class Picture {
  isHeavy = false;
  readonly #pen = document.createElement('canvas').getContext('2d') as Pen;
  #view: Viewport = { x: 0, y: 0, k: 1, width: 0, height: 0 };

  /** `margin` is the share of the window's size that is painted beyond each of its sides. */
  paint({ nodes, edges, islands, matches }: Scene, window: Viewport, colours: Colours, margin: number): void {
    const spare = (length: number) => Math.round(margin * length);
    const [x, y] = [spare(window.width), spare(window.height)];
    const view = {
      k: window.k,
      x: window.x + x,
      y: window.y + y,
      width: window.width + 2 * x,
      height: window.height + 2 * y,
    };
    const pen = this.#pen;
    this.#view = view;
    prepare(pen, view);
    drawGlows(pen, view, colours, islands);
    const marks =
      drawEdges(pen, view, colours, edges, matches ? 0.35 : 1) +
      drawNodes(pen, view, colours, nodes, matches ? 0.2 : 1);
    drawNodes(pen, view, colours, matches ?? [], 1);
    this.isHeavy = marks > MOST_MARKS_FOR_A_FRAME;
  }

  covers(view: Viewport): boolean {
    const own = this.#view;
    const [x, y] = [own.x - view.x, own.y - view.y];
    return own.k === view.k && x >= 0 && y >= 0 && x + view.width <= own.width && y + view.height <= own.height;
  }

  /** Draws it where its part of the map now is. */
  show(pen: Pen, view: Viewport, opacity: number): void {
    const scale = view.k / this.#view.k;
    const { canvas } = this.#pen;
    // Whole device pixels make a shift a plain copy.
    const corner = (axis: 'x' | 'y') => Math.round((view[axis] - scale * this.#view[axis]) * devicePixelRatio);
    pen.save();
    pen.setTransform(scale, 0, 0, scale, corner('x'), corner('y'));
    pen.globalAlpha = opacity;
    pen.drawImage(canvas, 0, 0);
    pen.restore();
  }
}
