// Where a layout starts. It depends on the ids and the links alone, so the map is the same on each visit.
import { type Link, SPACING } from './jobs';
import type { Point } from './model';

export interface Island extends Point {
  radius: number;
  members: number[];
}

const CHANNEL = 1.6 * SPACING;
const SMOOTHING_ROUNDS = 60;

/** A point of the square from -1 to 1, by FNV-1a. */
export function pointOf(id: string): Point {
  let hash = 0x811c9dc5;
  for (let at = 0; at < id.length; at++) hash = Math.imul(hash ^ id.charCodeAt(at), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 15), 0x01000193);
  return { x: (hash >>> 16) / 0x8000 - 1, y: (hash & 0xffff) / 0x8000 - 1 };
}

/** The height of a window of this shape that shows them all. */
function extentOf(islands: Island[], aspect: number): number {
  const span = (axis: 'x' | 'y') =>
    Math.max(...islands.map((one) => one[axis] + one.radius)) -
    Math.min(...islands.map((one) => one[axis] - one.radius));
  return Math.max(span('x') / aspect, span('y'));
}

/** A disc for each group, with room for its members. Each goes where the whole stays smallest, and near the middle. */
export function packIslands(groups: number[][], aspect: number): Island[] {
  const islands: Island[] = [];
  for (const members of groups) {
    const island = { x: 0, y: 0, radius: 0.58 * SPACING * Math.sqrt(members.length), members };
    const reach = (other: Island) =>
      other.radius + island.radius + CHANNEL + 0.22 * Math.min(other.radius, island.radius);
    const extent = extentOf(islands, aspect);
    let least = Infinity;
    for (const shore of islands) {
      for (let step = 0; step < 36; step++) {
        const angle = ((step + 0.5) * Math.PI) / 18;
        const x = shore.x - reach(shore) * Math.cos(angle);
        const y = shore.y - reach(shore) * Math.sin(angle);
        const remoteness = 0.3 * Math.hypot(x / aspect, y);
        const touches = (other: Island) => Math.hypot(other.x - x, other.y - y) < reach(other) - 1;
        if (extent + remoteness > least || islands.some(touches)) continue;
        const cost = extentOf([...islands, { ...island, x, y }], aspect) + remoteness;
        if (cost < least - 1) {
          least = cost;
          Object.assign(island, { x, y });
        }
      }
    }
    islands.push(island);
  }
  return islands;
}

/** Moves each point halfway to the mean of its neighbours, again and again, so that what is linked gathers. */
function smooth(points: Point[], links: Link[]) {
  const sums = new Float64Array(points.length * 3);
  const add = (to: number, from: Point) => {
    sums[to * 3] += from.x;
    sums[to * 3 + 1] += from.y;
    sums[to * 3 + 2]++;
  };
  for (let round = 0; round < SMOOTHING_ROUNDS; round++) {
    sums.fill(0);
    for (const { source, target } of links) {
      add(source, points[target]);
      add(target, points[source]);
    }
    points.forEach((point, at) => {
      const count = sums[at * 3 + 2];
      if (count === 0) return;
      point.x = (point.x + sums[at * 3] / count) / 2;
      point.y = (point.y + sums[at * 3 + 1] / count) / 2;
    });
  }
}

/** Fills the island evenly with its points, which keep their order by angle and by distance from their median. */
function spread(points: Point[], island: Island) {
  for (const axis of ['x', 'y'] as const) {
    points.sort((a, b) => a[axis] - b[axis]);
    points.forEach((point, rank) => {
      point[axis] = (2 * rank + 1) / points.length - 1;
    });
  }
  points.sort((a, b) => a.x ** 2 + a.y ** 2 - b.x ** 2 - b.y ** 2);
  points.forEach((point, rank) => {
    const angle = Math.atan2(point.y, point.x);
    const distance = island.radius * Math.sqrt(rank / points.length);
    point.x = island.x + distance * Math.cos(angle);
    point.y = island.y + distance * Math.sin(angle);
  });
}

/** Forces alone would leave a large graph tangled, so they start from here. `links` are those within islands. */
export function seedPoints(ids: string[], links: Link[], islands: Island[]): Point[] {
  const points = ids.map(pointOf);
  smooth(points, links);
  for (const island of islands) {
    spread(
      island.members.map((member) => points[member]),
      island,
    );
  }
  return points;
}
