// Which part of the map the canvas shows.
import { select } from 'd3-selection';
import { type D3ZoomEvent, type ZoomTransform, zoom, zoomIdentity } from 'd3-zoom';
import type { Point } from './model';

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** A window on the map. A point of the map is drawn at `k` times itself, plus `x` and `y`. */
export interface Viewport extends Point {
  k: number;
  width: number;
  height: number;
}

const MARGINS = { side: 56, top: 78, bottom: 64 };
const MOST_FITTED_SCALE = 3.2;
const MOST_SCALE = 8;

export const onScreen = ({ x, y }: Point, view: Viewport): Point => ({
  x: x * view.k + view.x,
  y: y * view.k + view.y,
});

export function isInView({ x, y }: Point, view: Viewport, margin: number): boolean {
  return x > -margin && y > -margin && x < view.width + margin && y < view.height + margin;
}

export function boundsOf(points: Iterable<Point>): Box {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { x, y } of points) {
    if (x < box.left) box.left = x;
    if (x > box.right) box.right = x;
    if (y < box.top) box.top = y;
    if (y > box.bottom) box.bottom = y;
  }
  return box;
}

export class Camera {
  view: Viewport = { x: 0, y: 0, k: 1, width: 0, height: 0 };
  /** Until the user moves it, the camera keeps the whole map in view. */
  isSteered = false;
  readonly #zoom = zoom<HTMLCanvasElement, unknown>().scaleExtent([0.02, MOST_SCALE]);
  readonly #canvas;

  /** A press where `isTaken` holds starts no pan. */
  constructor(canvas: HTMLCanvasElement, isTaken: () => boolean, onMove: () => void) {
    this.#canvas = select(canvas);
    this.#zoom
      .filter((event: MouseEvent) => event.type === 'wheel' || !(event.button || isTaken()))
      .on('zoom', ({ transform: { x, y, k }, sourceEvent }: D3ZoomEvent<HTMLCanvasElement, unknown>) => {
        this.view = { ...this.view, x, y, k };
        if (sourceEvent) this.isSteered = true;
        onMove();
      });
    this.#canvas.call(this.#zoom).on('dblclick.zoom', null);
  }

  onMap({ x, y }: Point): Point {
    return { x: (x - this.view.x) / this.view.k, y: (y - this.view.y) / this.view.k };
  }

  /** What was in the middle stays there. */
  resize(width: number, height: number): void {
    const { x, y, k, ...old } = this.view;
    this.view = { ...this.view, width, height };
    this.#set(zoomIdentity.translate(x + (width - old.width) / 2, y + (height - old.height) / 2).scale(k));
  }

  fit(box: Box): void {
    const { width, height } = this.view;
    const k = Math.min(
      MOST_FITTED_SCALE,
      (width - 2 * Math.min(MARGINS.side, width / 16)) / (box.right - box.left),
      (height - MARGINS.top - MARGINS.bottom) / (box.bottom - box.top),
    );
    if (!(k > 0)) return;
    const middle = { x: width / 2, y: (height + MARGINS.top - MARGINS.bottom) / 2 };
    this.#set(
      zoomIdentity
        .translate(middle.x, middle.y)
        .scale(k)
        .translate(-(box.left + box.right) / 2, -(box.top + box.bottom) / 2),
    );
  }

  /** Puts a point in the middle, unless it is in view already. */
  reveal(point: Point): void {
    if (!isInView(onScreen(point, this.view), this.view, -24)) this.#zoom.translateTo(this.#canvas, point.x, point.y);
  }

  zoomBy(factor: number): void {
    this.isSteered = true;
    this.#zoom.scaleBy(this.#canvas, factor);
  }

  /** In pixels. */
  panBy(x: number, y: number): void {
    this.isSteered = true;
    this.#zoom.translateBy(this.#canvas, x / this.view.k, y / this.view.k);
  }

  #set(transform: ZoomTransform): void {
    this.#zoom.transform(this.#canvas, transform);
  }
}
