// The canvas, frame by frame. It asks for frames only while something moves.
import { boundsOf, Camera, onScreen } from './camera';
import { type EffectKind, Effects, wantsCalm } from './effects';
import { drawLabels, type Label, Labeller } from './labels';
import { type Grouping, Layout } from './layout';
import { circle, drawEdges, drawNodes, islandsOf, type Pen, radiusOf, readColours } from './marks';
import { type Edge, type Graph, isPlaced, type Node, otherEnd, type Point } from './model';
import { Picture, prepare, type Scene } from './picture';

/** What the user has chosen to see. */
export interface Lens {
  /** Categories and kinds of edge. */
  hidden: string[];
  matches?: Set<Node>;
  /** The ids of nodes that are ringed: the open memory, and the centre of a local graph. */
  marked: string[];
}

const FADE_MS = 150;
const GLIDE_MS = 70;
const REST_MS = 120;
const HEAVY_PAUSE_MS = { arranging: 900, steering: 500, still: 240 };
/** How much of the window's size the picture has to spare on each side, once the user pans. */
const SPARE = 0.3;
const MOST_LABELS = 160;
const TOUCH_REACH = 5;

export class Stage {
  readonly camera: Camera;
  readonly layout: Layout;
  /** The node that the pointer has pressed. */
  pressed?: Node;
  readonly #graph: Graph;
  readonly #grouping: Grouping;
  readonly #pen: Pen;
  readonly #picture = new Picture();
  readonly #effects = new Effects();
  readonly #sizes: ResizeObserver;
  #colours = readColours();
  #lens: Lens = { hidden: [], marked: [] };
  #scene: Scene = { nodes: [], edges: [], islands: [] };
  #labels: Label[] = [];
  #hovered?: Node;
  /** The hovered node, which stays lit while `#dimming` falls back to 0. */
  #lit?: Node;
  #dimming = 0;
  #isGliding = false;
  /** Whether the picture must be painted again. */
  #isOutdated = true;
  #needsDrawing = true;
  #painted = { at: -Infinity, k: 0 };
  #movedAt = -Infinity;
  #lastFrame = 0;
  #request = 0;

  constructor(canvas: HTMLCanvasElement, graph: Graph, grouping: Grouping, onFailure: () => void) {
    this.#graph = graph;
    this.#grouping = grouping;
    this.#pen = canvas.getContext('2d') as Pen;
    this.camera = new Camera(
      canvas,
      () => this.pressed !== undefined,
      () => {
        if (this.camera.isSteered) this.#movedAt = performance.now();
        this.refresh();
      },
    );
    this.layout = new Layout(graph, () => this.glide(), onFailure);
    this.#sizes = new ResizeObserver(() => this.#resize());
    this.#sizes.observe(canvas);
    void document.fonts.ready.then(() => this.refresh());
  }

  stop(): void {
    this.layout.stop();
    this.#sizes.disconnect();
    cancelAnimationFrame(this.#request);
    this.#request = -1;
  }

  /** Shows a change of the graph. A few new nodes join the map; many make a new one. */
  take(added: Node[]): void {
    const isNew = new Set(added);
    const settled = new Set(this.#graph.nodes.filter((node) => !isNew.has(node)).map((node) => node.place.id));
    if (added.length > 20 + this.#graph.nodes.length / 10 || added.some((node) => !settled.has(node.place.id))) {
      const { clientWidth, clientHeight } = this.#pen.canvas;
      this.layout.arrange(this.#grouping, clientHeight > 0 ? clientWidth / clientHeight : 1.5);
    } else {
      this.layout.admit(added);
    }
    if (this.#hovered && this.#graph.find(this.#hovered.id) !== this.#hovered) this.hover(undefined);
    this.glide();
  }

  signal(kind: EffectKind, nodes: Node[]): void {
    this.#effects.start(kind, nodes);
    this.#wake();
  }

  look(lens: Lens): void {
    const isNewlyMarked = lens.marked[0] !== this.#lens.marked[0];
    this.#lens = lens;
    this.#colours = readColours();
    if (isNewlyMarked) this.#revealMarked();
    this.refresh();
  }

  fit(): void {
    this.camera.isSteered = false;
    this.#frameAll();
  }

  hover(node: Node | undefined): void {
    if (node === this.#hovered) return;
    this.#hovered = node;
    this.#lit = node ?? this.#lit;
    this.#needsDrawing = true;
    this.#wake();
  }

  /** The node at a point of the canvas. */
  nodeAt(point: Point): Node | undefined {
    const { view } = this.camera;
    const { x, y } = this.camera.onMap(point);
    let found: Node | undefined;
    let least = TOUCH_REACH;
    for (const node of this.#scene.nodes) {
      if (Math.abs(node.x - x) * view.k > 48) continue;
      const distance = Math.hypot(node.x - x, node.y - y) * view.k - radiusOf(node, view);
      if (distance < least) [found, least] = [node, distance];
    }
    return found;
  }

  /** Moves the nodes to their goals. */
  glide(): void {
    this.#isGliding = true;
    this.#wake();
  }

  refresh(): void {
    this.#isOutdated = true;
    this.#needsDrawing = true;
    this.#wake();
  }

  #wake(): void {
    this.#request ||= requestAnimationFrame((now) => this.#frame(now));
  }

  #resize(): void {
    const { clientWidth, clientHeight } = this.#pen.canvas;
    if (clientWidth === 0 || clientHeight === 0) return;
    this.camera.resize(clientWidth, clientHeight);
    this.#frameAll();
    this.#revealMarked();
    // At once, or the old frame would be shown stretched.
    this.#paint(this.#lastFrame);
    this.#draw(performance.now());
  }

  #frameAll(): void {
    const placed = this.#graph.nodes.filter(isPlaced);
    if (!this.camera.isSteered && !this.pressed && placed.length > 0) this.camera.fit(boundsOf(placed));
  }

  #revealMarked(): void {
    const node = this.#graph.find(this.#lens.marked[0]);
    if (node && isPlaced(node) && this.camera.isSteered) this.camera.reveal(node);
  }

  #isShown = (node: Node): boolean =>
    isPlaced(node) && !this.#lens.hidden.includes(node.category) && this.#graph.find(node.id) === node;

  /** How long after one painting of the picture the next may come. */
  #pause(now: number): number {
    const isSteering = now - this.#movedAt < REST_MS;
    if (isSteering && !this.#isGliding && this.#picture.covers(this.camera.view)) return Infinity;
    if (!this.#picture.isHeavy || this.pressed) return 0;
    return this.layout.isArranging ? HEAVY_PAUSE_MS.arranging : HEAVY_PAUSE_MS[isSteering ? 'steering' : 'still'];
  }

  #frame(now: number): void {
    const elapsed = Math.min(now - this.#lastFrame, 50);
    this.#lastFrame = now;
    const isAnimated = this.#effects.areRunning || (!this.#hovered && this.#dimming > 0);
    this.#dimming = this.#hovered ? 1 : Math.max(0, this.#dimming - elapsed / FADE_MS);
    if (this.#effects.dropEnded(now)) this.#isOutdated = true;
    const hasSize = this.camera.view.width > 0;
    if (hasSize && (this.#isOutdated || this.#isGliding) && now - this.#painted.at >= this.#pause(now)) {
      if (this.#isGliding) this.#step(elapsed);
      this.#paint(now);
    }
    if (hasSize && (this.#needsDrawing || isAnimated)) this.#draw(now);
    this.#request = 0;
    if (hasSize && (this.#isOutdated || this.#isGliding || isAnimated)) this.#wake();
  }

  #step(elapsed: number): void {
    const share = this.#picture.isHeavy || wantsCalm.matches ? 1 : 1 - Math.exp(-elapsed / GLIDE_MS);
    this.#isGliding = false;
    for (const node of this.#graph.nodes) {
      const [x, y] = [node.goal.x - node.x, node.goal.y - node.y];
      const isFar = Math.abs(x) + Math.abs(y) > 0.1;
      node.x += isFar ? share * x : x;
      node.y += isFar ? share * y : y;
      this.#isGliding ||= isFar;
    }
    this.#frameAll();
  }

  #visible(edges: Edge[]): Edge[] {
    const { hidden } = this.#lens;
    return edges.filter(
      ({ from, to, kind }) =>
        isPlaced(from) &&
        isPlaced(to) &&
        !hidden.some((name) => name === kind || name === from.category || name === to.category),
    );
  }

  #paint(now: number): void {
    const { view } = this.camera;
    const nodes = this.#graph.nodes.filter(this.#isShown);
    const found = this.#lens.matches;
    const matches = found && nodes.filter((node) => found.has(node));
    const islands = this.#grouping === 'projects' ? islandsOf(nodes) : [];
    this.#scene = { nodes, edges: this.#visible(this.#graph.edges), islands, matches };
    const still = nodes.filter((node) => !this.#effects.hides(node));
    this.#picture.paint({ ...this.#scene, nodes: still }, view, this.#colours, this.camera.isSteered ? SPARE : 0);

    const labeller = new Labeller(this.#pen, view, matches ?? nodes);
    const marked = nodes.filter((node) => this.#lens.marked.includes(node.id));
    const others = (matches ?? nodes).filter((node) => !marked.includes(node));
    // From afar, the map shows its shape and a few hubs; from near, every name that has room.
    const most = matches ? MOST_LABELS : Math.min(MOST_LABELS, Math.floor(20 * view.k ** 3));
    labeller.nameIslands(islands);
    labeller.nameNodes(marked, 'lit', marked.length, true);
    labeller.nameNodes(others, 'plain', most, matches !== undefined);
    this.#labels = labeller.labels;
    this.#painted = { at: now, k: view.k };
    this.#isOutdated = false;
    this.#needsDrawing = true;
  }

  #draw(now: number): void {
    const [pen, { view }, colours] = [this.#pen, this.camera, this.#colours];
    this.#needsDrawing = false;
    prepare(pen, view);
    this.#picture.show(pen, view, 1 - 0.78 * this.#dimming);
    this.#effects.draw(pen, view, colours, now, this.#isShown);
    // Labels that were placed for another scale could overlap.
    const labels = this.#labels.filter(({ style }) => view.k >= this.#painted.k || style === 'island');
    if (this.#dimming < 1) drawLabels(pen, view, colours, labels, 1 - this.#dimming);
    if (this.#lit && this.#dimming > 0) this.#drawLit(this.#lit);
    pen.globalAlpha = 1;
    pen.lineWidth = 1.5;
    pen.strokeStyle = colours.accent;
    for (const node of this.#lens.marked.flatMap((id) => this.#graph.find(id) ?? []).filter(this.#isShown)) {
      circle(pen, onScreen(node, view), radiusOf(node, view) + 3);
      pen.stroke();
    }
  }

  #drawLit(centre: Node): void {
    const [pen, { view }, colours] = [this.#pen, this.camera, this.#colours];
    const edges = this.#visible(centre.edges);
    const neighbours = [...new Set(edges.map((edge) => otherEnd(edge, centre)))];
    drawEdges(pen, view, colours, edges, 3 * this.#dimming);
    drawNodes(pen, view, colours, [centre, ...neighbours], this.#dimming);
    if (!this.#hovered) return;
    const labeller = new Labeller(pen, view, [centre, ...neighbours]);
    labeller.nameNodes([centre], 'lit', 1, true);
    labeller.nameNodes(neighbours, 'plain', MOST_LABELS, false);
    drawLabels(pen, view, colours, labeller.labels, 1);
  }
}
