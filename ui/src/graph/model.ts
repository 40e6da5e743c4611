// The nodes and edges that are shown, and how replies of the operation `graph` change them.
import type { Category } from '../types';

export const EDGE_KINDS = ['supersession', 'meaning', 'tag'] as const;
export type EdgeKind = (typeof EDGE_KINDS)[number];

/** A project, or with an empty id the global memories. */
export interface Place {
  id: string;
  name: string;
}

export interface GraphReply {
  places: (Place | null)[];
  nodes: { id: string[]; title: string[]; tags: string[][]; place: number[]; category: Category[]; state: string[] };
  edges: Record<EdgeKind, number[]>;
  total: number;
  pending: number | null;
  unreadable: string[];
}

export interface Point {
  x: number;
  y: number;
}

/** Its own `x` and `y` are where it is drawn, which follows `goal`. Both are NaN until the layout has placed it. */
export interface Node extends Point {
  id: string;
  title: string;
  tags: string[];
  place: Place;
  category: Category;
  state: string;
  edges: Edge[];
  goal: Point;
  radius: number;
}

export interface Edge {
  from: Node;
  to: Node;
  kind: EdgeKind;
}

const GLOBAL: Place = { id: '', name: 'Global' };
const LEAST_RADIUS = 2.6;
const MOST_RADIUS = 12;

export const isPlaced = (node: Node) => !Number.isNaN(node.x);
export const otherEnd = (edge: Edge, node: Node) => (edge.from === node ? edge.to : edge.from);
export const neighboursOf = (node: Node) => node.edges.map((edge) => otherEnd(edge, node));

export class Graph {
  /** Hubs first. */
  nodes: Node[] = [];
  edges: Edge[] = [];
  /** How many more memories there are than nodes. */
  leftOut = 0;
  /** How many nodes have no vector yet; null with search by meaning off. */
  pending: number | null = 0;
  unreadable: string[] = [];
  #byId = new Map<string, Node>();

  find(id: string): Node | undefined {
    return this.#byId.get(id);
  }

  /** Becomes what the reply says. A node that stays in its place keeps its position. Returns the new nodes. */
  replace(reply: GraphReply): Node[] {
    const ids = new Set(reply.nodes.id);
    this.leftOut = reply.total - ids.size;
    this.pending = reply.pending;
    this.unreadable = reply.unreadable;
    this.edges = [];
    return this.#take(reply, new Set([...ids, ...this.#byId.keys()]));
  }

  /** Takes from a reply about the neighbours of `ids` what became of those: new, changed or gone. */
  patch(reply: GraphReply, ids: string[]): Node[] {
    return this.#take(reply, new Set(ids));
  }

  #take(reply: GraphReply, subjects: Set<string>): Node[] {
    const columns = reply.nodes;
    const added: Node[] = [];
    const nodes = columns.id.map((id, at) => {
      const [title, tags, category, state] = [
        columns.title[at],
        columns.tags[at],
        columns.category[at],
        columns.state[at],
      ];
      const place = reply.places[columns.place[at]] ?? GLOBAL;
      const known = this.#byId.get(id);
      if (known?.place.id === place.id) return Object.assign(known, { title, tags, place, category, state });
      if (!subjects.has(id)) return known;
      // One plain literal gives every node the same shape, which is much quicker to read.
      const goal = { x: NaN, y: NaN };
      const node: Node = { id, title, tags, place, category, state, edges: [], x: NaN, y: NaN, goal, radius: NaN };
      this.#byId.set(id, node);
      added.push(node);
      return node;
    });
    const present = new Set(columns.id);
    for (const id of subjects) if (!present.has(id)) this.#byId.delete(id);

    const isSubjects = (from: Node, to: Node) => subjects.has(from.id) || subjects.has(to.id);
    this.edges = this.edges.filter(({ from, to }) => !isSubjects(from, to));
    for (const kind of EDGE_KINDS) {
      const ends = reply.edges[kind];
      for (let at = 0; at < ends.length; at += 2) {
        const [from, to] = [nodes[ends[at]], nodes[ends[at + 1]]];
        if (from && to && isSubjects(from, to)) this.edges.push({ from, to, kind });
      }
    }
    this.#rank();
    return added;
  }

  #rank() {
    this.nodes = [...this.#byId.values()];
    for (const node of this.nodes) node.edges = [];
    for (const edge of this.edges) {
      edge.from.edges.push(edge);
      edge.to.edges.push(edge);
    }
    for (const node of this.nodes) {
      node.radius = Math.min(MOST_RADIUS, Math.max(LEAST_RADIUS, 3.3 * Math.sqrt(node.edges.length) - 1.3));
    }
    this.nodes.sort((a, b) => b.edges.length - a.edges.length || (a.id < b.id ? -1 : 1));
  }
}
