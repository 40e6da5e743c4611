// What the pointer and the arrow keys do on the canvas. Panning and zooming by the pointer are the camera's.
import type { Node, Point } from './model';
import type { Stage } from './stage';

const LEAST_DRAG = 4;
const KEY_STEP = 60;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** Returns the function that stops it. */
export function steer(canvas: HTMLCanvasElement, stage: Stage, onOpen: (node: Node) => void): () => void {
  const stopping = new AbortController();
  const { signal } = stopping;
  const pointOf = (event: PointerEvent): Point => ({ x: event.offsetX, y: event.offsetY });
  let start: Point | undefined;

  const hover = (node: Node | undefined): void => {
    stage.hover(node);
    canvas.style.cursor = node ? 'pointer' : '';
  };

  const press = (event: PointerEvent): void => {
    if (event.button !== 0 || !event.isPrimary) return;
    start = pointOf(event);
    stage.pressed = stage.nodeAt(start);
    if (stage.pressed) canvas.setPointerCapture(event.pointerId);
  };

  const move = (event: PointerEvent): void => {
    const point = pointOf(event);
    if (!stage.pressed) {
      hover(event.buttons ? undefined : stage.nodeAt(point));
    } else if (!start || Math.hypot(point.x - start.x, point.y - start.y) >= LEAST_DRAG) {
      start = undefined;
      stage.camera.isSteered = true;
      stage.layout.hold(stage.pressed, stage.camera.onMap(point));
      stage.glide();
    }
  };

  const release = (event: PointerEvent): void => {
    const node = stage.pressed;
    stage.pressed = undefined;
    stage.layout.letGo();
    if (!node || !start || event.type !== 'pointerup') return;
    hover(undefined);
    onOpen(node);
  };

  const pan = (event: KeyboardEvent): void => {
    const arrow = ARROWS[event.key];
    if (!arrow || event.altKey || event.metaKey || (event.target !== canvas && event.target !== document.body)) return;
    const step = event.shiftKey ? 4 * KEY_STEP : KEY_STEP;
    stage.camera.panBy(step * arrow[0], step * arrow[1]);
    event.preventDefault();
  };

  canvas.addEventListener('pointerdown', press, { signal });
  canvas.addEventListener('pointermove', move, { signal });
  canvas.addEventListener('pointerup', release, { signal });
  canvas.addEventListener('pointercancel', release, { signal });
  canvas.addEventListener('pointerleave', () => hover(undefined), { signal });
  addEventListener('keydown', pan, { signal });
  return () => stopping.abort();
}
