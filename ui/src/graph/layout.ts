// The page's side of the layout: it gives the worker jobs, and sets the nodes' goals from its reports.
import { type Arrange, type Link, type Order, type Progress, type Relax, SPACING } from './jobs';
import { type Graph, isPlaced, type Node, neighboursOf, type Point } from './model';
import { pointOf } from './seeds';

const MOST_RELAXED = 300;

/** One island for each project, or a single one. */
export type Grouping = 'projects' | 'none';

function linksAmong(nodes: Node[]): Link[] {
  const positions = new Map(nodes.map((node, at) => [node, at]));
  const links: Link[] = [];
  nodes.forEach((node, source) => {
    for (const { from, to, kind } of node.edges) {
      const target = from === node ? positions.get(to) : undefined;
      if (target !== undefined) links.push({ source, target, kind });
    }
  });
  return links;
}

/** Global memory first, since it has links to all, then the largest. */
function islandNumbers(nodes: Node[]): Map<string, number> {
  const sizes = new Map<string, number>();
  for (const { place } of nodes) sizes.set(place.id, place.id ? (sizes.get(place.id) ?? 0) + 1 : Infinity);
  const order = [...sizes].sort(([a, sizeOfA], [b, sizeOfB]) => sizeOfB - sizeOfA || (a < b ? -1 : 1));
  return new Map(order.map(([id], number) => [id, number]));
}

export class Layout {
  #worker = new Worker('/assets/layout.worker.js');
  #job = 0;
  #members: Node[] = [];
  #arranging = false;
  #newcomers = new Set<Node>();
  #held: Node | undefined;
  #graph: Graph;

  constructor(graph: Graph, onMove: () => void, onFailure: () => void) {
    this.#graph = graph;
    this.#worker.onerror = onFailure;
    this.#worker.onmessage = ({ data }: MessageEvent<Progress>) => {
      if (data.job !== this.#job) return;
      this.#take(data);
      onMove();
    };
  }

  /** Whether the layout of the whole is still under way. */
  get isArranging() {
    return this.#arranging;
  }

  stop() {
    this.#worker.terminate();
  }

  arrange(grouping: Grouping, aspect: number) {
    const nodes = [...this.#graph.nodes].sort((a, b) => (a.id < b.id ? -1 : 1));
    const islands = islandNumbers(grouping === 'projects' ? nodes : []);
    this.#arranging = true;
    this.#newcomers.clear();
    this.#start(nodes, {
      kind: 'arrange',
      nodes: nodes.map(({ id, radius, place }) => ({ id, radius, island: islands.get(place.id) ?? 0 })),
      links: linksAmong(nodes),
      aspect,
    });
  }

  /** Puts new nodes beside their neighbours, which make room. */
  admit(nodes: Node[]) {
    for (const node of nodes) {
      this.#place(node);
      this.#newcomers.add(node);
    }
    this.#relaxNewcomers();
  }

  /** Holds a node at a point, and lets it tug at its neighbours. */
  hold(node: Node, point: Point) {
    if (this.#held !== node && !this.#arranging) this.#relaxAround([node], 'tied');
    this.#held = node;
    Object.assign(node, point);
    Object.assign(node.goal, point);
    this.#pin(node, point);
  }

  letGo() {
    if (this.#held) this.#pin(this.#held, null);
    this.#held = undefined;
  }

  #pin(node: Node, point: Point | null) {
    const at = this.#members.indexOf(node);
    if (at >= 0) this.#send({ kind: 'pin', node: at, point });
  }

  #send(order: Order) {
    this.#worker.postMessage(order);
  }

  #start(members: Node[], job: Arrange | Relax) {
    this.#members = members;
    this.#send({ ...job, job: ++this.#job });
  }

  #take({ points, isSettled }: Progress) {
    this.#members.forEach((node, at) => {
      if (node !== this.#held) node.goal = { x: points[at * 2], y: points[at * 2 + 1] };
      if (!isPlaced(node)) Object.assign(node, node.goal);
    });
    if (!isSettled) return;
    this.#arranging = false;
    for (const node of this.#newcomers) this.#place(node);
    this.#relaxNewcomers();
  }

  #place(node: Node) {
    const isHost = (other: Node) => other !== node && isPlaced(other) && other.place.id === node.place.id;
    const host =
      neighboursOf(node).find(isHost) ?? this.#graph.nodes.findLast(isHost) ?? this.#graph.nodes.findLast(isPlaced);
    if (!host) return;
    const { x, y } = pointOf(node.id);
    const angle = Math.atan2(y, x);
    node.goal = { x: host.goal.x + 0.7 * SPACING * Math.cos(angle), y: host.goal.y + 0.7 * SPACING * Math.sin(angle) };
    if (!isPlaced(node)) Object.assign(node, host.goal);
  }

  #relaxNewcomers() {
    if (this.#arranging || this.#held || this.#newcomers.size === 0) return;
    this.#relaxAround([...this.#newcomers].filter(isPlaced), 'loose');
    this.#newcomers.clear();
  }

  /** The nodes that are near the centres, on the map or by links, may move. Those that they link to anchor them. */
  #relaxAround(centres: Node[], hold: 'loose' | 'tied') {
    const moving = new Set(centres);
    const isBeside = ({ goal }: Node) =>
      centres.some((centre) => Math.abs(centre.goal.x - goal.x) + Math.abs(centre.goal.y - goal.y) < 3 * SPACING);
    for (const node of this.#graph.nodes.filter(isBeside)) moving.add(node);
    const anchors = new Set<Node>();
    // A set's iterator also visits what is added meanwhile, which makes this a breadth-first search.
    for (const node of moving) {
      for (const other of neighboursOf(node)) {
        if (isPlaced(other) && !moving.has(other)) (moving.size < MOST_RELAXED ? moving : anchors).add(other);
      }
    }
    const members = [...moving, ...anchors];
    const nodes = members.map(({ goal, radius }, at) => ({
      ...goal,
      radius,
      hold: at < centres.length ? hold : at < moving.size ? ('tied' as const) : ('fixed' as const),
    }));
    this.#start(members, { kind: 'relax', nodes, links: linksAmong(members) });
  }
}
