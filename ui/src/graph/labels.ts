// Which titles are written on the map, and where. No label touches another.
import { type Box, isInView, onScreen, type Viewport } from './camera';
import { type Colours, type Island, type Pen, radiusOf } from './marks';
import type { Node, Point } from './model';

export interface Label {
  text: string;
  style: keyof typeof STYLES;
  /** On the map. */
  anchor: Point;
  /** From the anchor to the middle of the text, in pixels. */
  offset: Point;
  width: number;
}

const STYLES = {
  island: { font: '600 14px Inter, sans-serif', colour: 'text', height: 22 },
  lit: { font: '550 12.5px Inter, sans-serif', colour: 'text', height: 18 },
  plain: { font: '450 11px Inter, sans-serif', colour: 'soft', height: 16 },
} as const;

const CELL = 4;
const LONGEST = 44;
const MOST_TRIED = 500;
const TRIES_FOR_EACH = 12;
const [NODE, TEXT] = [1, 2];

let graphemes: Intl.Segmenter | undefined;

function shortened(title: string): string {
  if (title.length <= LONGEST) return title;
  graphemes ??= new Intl.Segmenter();
  const cut = graphemes.segment(title).containing(LONGEST - 2)?.index;
  return `${title.slice(0, cut).trimEnd()}…`;
}

/** Hands out the room in a view. */
export class Labeller {
  readonly labels: Label[] = [];
  readonly #pen: Pen;
  readonly #view: Viewport;
  readonly #columns: number;
  readonly #cells: Uint8Array;
  /** The cells are fixed to the map, so that a pan does not change what fits. */
  readonly #origin: Point;

  /** Labels keep off the `obstacles` where they can. */
  constructor(pen: Pen, view: Viewport, obstacles: Node[]) {
    this.#pen = pen;
    this.#view = view;
    this.#origin = { x: ((view.x % CELL) - CELL) % CELL, y: ((view.y % CELL) - CELL) % CELL };
    this.#columns = Math.ceil(view.width / CELL) + 2;
    this.#cells = new Uint8Array(this.#columns * (Math.ceil(view.height / CELL) + 2));
    for (const node of obstacles) {
      const at = onScreen(node, view);
      const size = 2 * radiusOf(node, view) - 2;
      if (isInView(at, view, 0)) this.#mark(boxAround(at, size, size), NODE);
    }
  }

  nameIslands(islands: Island[]): void {
    for (const { place, x, top } of islands.toSorted((a, b) => b.count - a.count)) {
      this.#add(shortened(place.name), 'island', { x, y: top }, () => [{ x: 0, y: -22 }], TEXT);
    }
  }

  /**
   * About `most` of the nodes, in their order, and of each project its share. With `mayCover`, a label that has no free
   * place lies over nodes.
   */
  nameNodes(nodes: Node[], style: 'lit' | 'plain', most: number, mayCover: boolean): void {
    const inView = nodes.filter((node) => isInView(onScreen(node, this.#view), this.#view, 0));
    for (const members of Map.groupBy(inView, (node) => node.place.id).values()) {
      const share = Math.round((most * members.length) / inView.length);
      this.#nameFirst(members.slice(0, Math.min(MOST_TRIED, TRIES_FOR_EACH * share)), style, share, mayCover);
    }
  }

  #nameFirst(nodes: Node[], style: 'lit' | 'plain', most: number, mayCover: boolean): void {
    const end = this.labels.length + most;
    for (const node of nodes) {
      if (this.labels.length >= end) return;
      const gap = radiusOf(node, this.#view) + CELL;
      const y = gap + STYLES[style].height / 2 - 1;
      const sides = (width: number): Point[] => [
        { x: gap + width / 2 + 1, y: 0 },
        { x: -gap - width / 2 - 1, y: 0 },
        { x: 0, y },
        { x: 0, y: -y },
      ];
      const text = shortened(node.title);
      if (!this.#add(text, style, node, sides, NODE) && mayCover) this.#add(text, style, node, sides, TEXT);
    }
  }

  #add(text: string, style: Label['style'], anchor: Point, sides: (width: number) => Point[], avoided: number) {
    const { font, height } = STYLES[style];
    this.#pen.font = font;
    const width = this.#pen.measureText(text).width + 4;
    const at = onScreen(anchor, this.#view);
    for (const offset of sides(width)) {
      const box = boxAround({ x: at.x + offset.x, y: at.y + offset.y }, width, height - 2);
      const fits = box.left >= 0 && box.top >= 0 && box.right <= this.#view.width && box.bottom <= this.#view.height;
      if (!fits || this.#rowsOf(box).some((row) => row.some((cell) => cell >= avoided))) continue;
      this.#mark(box, TEXT);
      this.labels.push({ text, style, anchor, offset, width });
      return true;
    }
    return false;
  }

  #mark(box: Box, value: number): void {
    for (const row of this.#rowsOf(box)) row.fill(value);
  }

  #rowsOf({ left, top, right, bottom }: Box): Uint8Array[] {
    const cell = (value: number, axis: 'x' | 'y') => Math.max(0, Math.floor((value - this.#origin[axis]) / CELL));
    const [first, end] = [cell(left, 'x'), Math.min(this.#columns, cell(right, 'x') + 1)];
    const rows: Uint8Array[] = [];
    for (let row = cell(top, 'y'); row <= cell(bottom, 'y'); row++) {
      rows.push(this.#cells.subarray(row * this.#columns + first, row * this.#columns + end));
    }
    return rows;
  }
}

function boxAround({ x, y }: Point, width: number, height: number): Box {
  return { left: x - width / 2, top: y - height / 2, right: x + width / 2, bottom: y + height / 2 };
}

export function drawLabels(pen: Pen, view: Viewport, colours: Colours, labels: Label[], opacity: number): void {
  pen.textAlign = 'center';
  pen.textBaseline = 'middle';
  for (const { text, style, anchor, offset, width } of labels) {
    const { font, colour, height } = STYLES[style];
    const at = onScreen(anchor, view);
    const [x, y] = [at.x + offset.x, at.y + offset.y];
    if (style !== 'island') {
      pen.globalAlpha = opacity * (style === 'lit' ? 0.9 : 0.55);
      pen.fillStyle = colours.pane;
      pen.beginPath();
      pen.roundRect(x - width / 2 - 1, y - height / 2 + 1, width + 2, height - 2, 4);
      pen.fill();
    }
    pen.globalAlpha = opacity;
    pen.font = font;
    pen.fillStyle = colours[colour];
    pen.fillText(text, x, y + 0.5);
  }
}
