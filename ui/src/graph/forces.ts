// The two simulations that the layout's worker runs.
import {
  forceCollide,
  forceLink,
  forceManyBody,
  forceSimulation,
  forceX,
  forceY,
  type Simulation,
  type SimulationNodeDatum,
} from 'd3-force';
import { type Arrange, type Link, type Relax, SPACING } from './jobs';
import type { EdgeKind, Point } from './model';
import { type Island, packIslands, seedPoints } from './seeds';

export type Body = SimulationNodeDatum & Point & { radius: number };
export type Forces = Simulation<Body, undefined>;

const PULL: Record<EdgeKind, number> = { supersession: 1.4, meaning: 1, tag: 0.45 };
const PULL_BETWEEN_ISLANDS = 0.012;
const REPULSION = -42;
const GRAVITY = 0.05;

// Past this many nodes a step is slow, so there are fewer, and overlaps are left to the repulsion.
const LARGE = 2500;

const apart = () => forceCollide<Body>((body) => body.radius + 4);

/** Spreads an island's bodies among themselves, and keeps them to its disc whatever their links do. */
function islandForce(island: Island, bodies: Body[], theta: number) {
  const members = island.members.map((member) => bodies[member]);
  const repel = forceManyBody<Body>().strength(REPULSION).theta(theta).distanceMin(4);
  const force = (alpha: number) => {
    repel(alpha);
    const meanSquare = members.reduce((sum, { x, y }) => sum + (x - island.x) ** 2 + (y - island.y) ** 2, 0);
    const excess = Math.sqrt((2 * meanSquare) / members.length) / island.radius - 1;
    for (const body of members) {
      const [x, y] = [body.x - island.x, body.y - island.y];
      const outside = Math.max(0, Math.hypot(x, y) / island.radius - 1);
      const pull = alpha * (GRAVITY + 0.5 * excess + 0.6 * outside);
      body.vx = (body.vx ?? 0) - x * pull;
      body.vy = (body.vy ?? 0) - y * pull;
    }
  };
  force.initialize = (_: Body[], random: () => number) => repel.initialize?.(members, random);
  return force;
}

export function arrange({ nodes, links, aspect }: Arrange): Forces {
  const groups: number[][] = [];
  nodes.forEach(({ island }, at) => {
    groups[island] ??= [];
    groups[island].push(at);
  });
  const islands = packIslands(groups, aspect);
  const isInner = (link: Link) => nodes[link.source].island === nodes[link.target].island;
  const ids = nodes.map((node) => node.id);
  const bodies = seedPoints(ids, links.filter(isInner), islands).map((point, at) => ({
    x: point.x,
    y: point.y,
    radius: nodes[at].radius,
  }));

  const degrees = new Uint32Array(nodes.length);
  for (const { source, target } of links) {
    degrees[source]++;
    degrees[target]++;
  }
  const springs = links.map((link) => ({
    ...link,
    strength: isInner(link)
      ? PULL[link.kind] / Math.min(degrees[link.source], degrees[link.target])
      : PULL_BETWEEN_ISLANDS,
  }));

  const isLarge = nodes.length > LARGE;
  const forces = forceSimulation<Body>(bodies).stop().alpha(0.8).alphaMin(0.01);
  forces.alphaDecay(isLarge ? 0.05 : 0.02).velocityDecay(0.35);
  forces.force(
    'links',
    forceLink<Body, (typeof springs)[number]>(springs)
      .distance(0.7 * SPACING)
      .strength((spring) => spring.strength),
  );
  islands.forEach((island, at) => {
    forces.force(`island ${at}`, islandForce(island, bodies, isLarge ? 1.4 : 0.9));
  });
  return isLarge ? forces : forces.force('apart', apart());
}

/** Links keep the length that they have, and tied nodes are drawn back to where they are, so nothing moves unasked. */
export function relax({ nodes, links }: Relax): Forces {
  const bodies: Body[] = nodes.map(({ x, y, radius, hold }) =>
    hold === 'fixed' ? { x, y, radius, fx: x, fy: y } : { x, y, radius },
  );
  const springs = links.map(({ source, target }) => {
    const [a, b] = [nodes[source], nodes[target]];
    const length = Math.hypot(a.x - b.x, a.y - b.y);
    const isNew = a.hold === 'loose' || b.hold === 'loose';
    // A long link barely pulls, or a drag would haul at other islands.
    return { source, target, length: isNew ? SPACING : length, strength: 0.4 * Math.min(1, (SPACING / length) ** 2) };
  });
  const tie = (_: Body, at: number) => (nodes[at].hold === 'tied' ? 0.04 : 0);
  return forceSimulation(bodies)
    .stop()
    .alpha(0.6)
    .alphaMin(0.02)
    .alphaDecay(0.08)
    .force(
      'links',
      forceLink<Body, (typeof springs)[number]>(springs)
        .distance((spring) => spring.length)
        .strength((spring) => spring.strength),
    )
    .force('x', forceX<Body>((_, at) => nodes[at].x).strength(tie))
    .force('y', forceY<Body>((_, at) => nodes[at].y).strength(tie))
    .force('apart', apart());
}
