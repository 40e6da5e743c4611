// How nodes, edges and islands look.
import { CATEGORIES, type Category } from '../types';
import { isInView, onScreen, type Viewport } from './camera';
import type { Edge, Node, Place, Point } from './model';

export type Pen = CanvasRenderingContext2D;

const COLOURS = [...CATEGORIES, 'accent', 'fill', 'pane', 'text', 'soft', 'quiet'] as const;
export type Colours = Record<(typeof COLOURS)[number], string>;

export function readColours(): Colours {
  const style = getComputedStyle(document.documentElement);
  return Object.fromEntries(COLOURS.map((name) => [name, style.getPropertyValue(`--${name}`)])) as Colours;
}

/** Where a project's nodes lie on the map. */
export interface Island extends Point {
  place: Place;
  count: number;
  radius: number;
  top: number;
}

export function islandsOf(nodes: Node[]): Island[] {
  return [...Map.groupBy(nodes, (node) => node.place.id).values()].map((members) => {
    const mean = (value: (node: Node) => number) =>
      members.reduce((sum, node) => sum + value(node), 0) / members.length;
    const [x, y] = [mean((node) => node.x), mean((node) => node.y)];
    const radius = Math.sqrt(2 * mean((node) => (node.x - x) ** 2 + (node.y - y) ** 2));
    const top = members.reduce((least, node) => Math.min(least, node.y), y);
    return { place: members[0].place, count: members.length, x, y, radius, top };
  });
}

/** In pixels. Nodes grow more slowly than the map, so that zooming in makes room between them. */
export function radiusOf(node: Node, { k }: Viewport): number {
  return Math.max(1, node.radius * (k < 1 ? k ** 0.8 : k ** 0.5));
}

export function circle(pen: Pen, { x, y }: Point, radius: number): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

export function drawGlows(pen: Pen, view: Viewport, colours: Colours, islands: Island[]): void {
  pen.globalAlpha = 0.075;
  for (const island of islands) {
    const { x, y } = onScreen(island, view);
    const radius = (1.35 * island.radius + 40) * view.k;
    const glow = pen.createRadialGradient(x, y, 0.3 * radius, x, y, radius);
    const colour = island.place.id ? colours.concept : colours.fill;
    glow.addColorStop(0, colour);
    glow.addColorStop(1, `${colour}00`);
    pen.fillStyle = glow;
    pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  }
}

function drawArrow(pen: Pen, from: Point, to: Point, gap: number, size: number): void {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const tip = { x: to.x - gap * Math.cos(angle), y: to.y - gap * Math.sin(angle) };
  pen.beginPath();
  pen.moveTo(tip.x, tip.y);
  for (const side of [-0.45, 0.45]) {
    pen.lineTo(tip.x - size * Math.cos(angle + side), tip.y - size * Math.sin(angle + side));
  }
  pen.fill();
}

type Stroke = Category | 'tag' | 'bridge' | 'supersession';

function strokeOf({ from, to, kind }: Edge): Stroke {
  if (kind === 'supersession') return kind;
  return from.place.id !== to.place.id ? 'bridge' : kind === 'tag' ? kind : from.category;
}

const OPACITY: Partial<Record<Stroke, number>> = { tag: 0.3, bridge: 0.16, supersession: 0.95 };

/** `strength` 1 is the usual opacity. Returns how many were in view. */
export function drawEdges(pen: Pen, view: Viewport, colours: Colours, edges: Edge[], strength: number): number {
  let drawn = 0;
  for (const [stroke, group] of Map.groupBy(edges, strokeOf)) {
    const isArrow = stroke === 'supersession';
    pen.strokeStyle = pen.fillStyle =
      colours[isArrow ? 'accent' : stroke === 'tag' || stroke === 'bridge' ? 'quiet' : stroke];
    pen.globalAlpha = Math.min(1, strength * (OPACITY[stroke] ?? 0.5));
    pen.lineWidth = isArrow ? Math.min(1.4, 2 * view.k) : Math.min(1, 0.2 + view.k);
    for (const edge of group) {
      const [from, to] = [onScreen(edge.from, view), onScreen(edge.to, view)];
      if (Math.max(from.x, to.x) < 0 || Math.min(from.x, to.x) > view.width) continue;
      if (Math.max(from.y, to.y) < 0 || Math.min(from.y, to.y) > view.height) continue;
      pen.beginPath();
      pen.moveTo(from.x, from.y);
      pen.lineTo(to.x, to.y);
      pen.stroke();
      if (isArrow) drawArrow(pen, from, to, radiusOf(edge.to, view) + 1, Math.min(8, 9 * view.k));
      drawn++;
    }
  }
  return drawn;
}

/** A memory that is no longer current is hollow. */
export function drawNode(pen: Pen, colours: Colours, node: Node, at: Point, radius: number): void {
  const isCurrent = node.state === 'current';
  circle(pen, at, isCurrent ? radius : Math.max(0, radius - 0.6));
  pen.fillStyle = isCurrent ? colours[node.category] : colours.pane;
  pen.fill();
  if (isCurrent) return;
  pen.lineWidth = 1.2;
  pen.strokeStyle = colours[node.category];
  pen.stroke();
}

/** Returns how many were in view. */
export function drawNodes(pen: Pen, view: Viewport, colours: Colours, nodes: Node[], opacity: number): number {
  let drawn = 0;
  pen.globalAlpha = opacity;
  for (const node of nodes) {
    const at = onScreen(node, view);
    const radius = radiusOf(node, view);
    if (!isInView(at, view, radius)) continue;
    drawNode(pen, colours, node, at, radius);
    drawn++;
  }
  return drawn;
}
