// What the page and the layout's worker say to each other. Nodes are known by their position in a job's lists.
import type { EdgeKind, Point } from './model';

export interface Link {
  source: number;
  target: number;
  kind: EdgeKind;
}

/** Lays out a graph from nothing. The nodes of one island stay together; island 0 goes in the middle. */
export interface Arrange {
  kind: 'arrange';
  nodes: { id: string; radius: number; island: number }[];
  links: Link[];
  /** The width over the height that the whole should come near. */
  aspect: number;
}

/** Lets a few nodes give way to a newcomer or a drag, while the map as a whole stays as it is. */
export interface Relax {
  kind: 'relax';
  nodes: (Point & { radius: number; hold: 'loose' | 'tied' | 'fixed' })[];
  links: Link[];
}

/** Holds a node of the running job at a point, or with no point lets go of it. */
export interface Pin {
  kind: 'pin';
  node: number;
  point: Point | null;
}

export type Order = ((Arrange | Relax) & { job: number }) | Pin;

export interface Progress {
  job: number;
  /** The x and y of one node after another. */
  points: Float32Array;
  isSettled: boolean;
}

/** About how far a node is from its nearest ones. */
export const SPACING = 34;
