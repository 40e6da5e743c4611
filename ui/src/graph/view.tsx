import { SearchX, Waypoints, X } from 'lucide';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Arguments } from '../api';
import { useCell } from '../cell';
import { useHits } from '../memory/finding';
import { Button, ProjectFilter, SearchField, Segments, TagFilter } from '../parts/controls';
import { Empty, Page, Problem } from '../parts/page';
import { inPlace } from '../projects';
import { go, hrefWith, setQuery, useParameter } from '../route';
import { palette } from '../theme';
import { countOf, figure, memoriesOf } from '../words';
import { feed } from './feed';
import { Graph, type Node } from './model';
import { NodeList } from './node-list';
import { Legend, type News, nodeHref, Ticker, useHidden, ZoomButtons } from './overlays';
import { Stage } from './stage';
import { steer } from './steering';

const DEPTHS = [
  ['1', '1 step'],
  ['2', '2 steps'],
  ['3', '3 steps'],
] as const;

const FORMS = [
  ['', 'Map'],
  ['list', 'List'],
] as const;

interface Shown {
  graph: Graph;
  stage: Stage;
}

/** Loads the graph onto the canvas. `shown` is a new object after each change. */
function useGraph(canvas: { current: HTMLCanvasElement | null }, question: Arguments) {
  const [shown, setShown] = useState<Shown>();
  const [error, setError] = useState('');
  const [news, setNews] = useState<News>();
  useLayoutEffect(() => {
    if (!canvas.current) return;
    const graph = new Graph();
    const onFailure = () => setError('The layout could not be started. Reload the page.');
    const stage = new Stage(canvas.current, graph, question.around ? 'none' : 'projects', onFailure);
    const stopSteering = steer(canvas.current, stage, (node) => go(nodeHref(node)));
    const stopFeed = feed(graph, question, {
      onChange(added, isNews) {
        stage.take(added);
        if (isNews) stage.signal('spring', added);
        setShown({ graph, stage });
        setError('');
      },
      onCall(call) {
        const nodes = call.ids.flatMap((id) => graph.find(id) ?? []);
        if (call.outcome !== 'ok' || nodes.length === 0) return;
        stage.signal('pulse', nodes);
        setNews({ call, node: nodes[0] });
      },
      onError: setError,
    });
    return () => {
      stopFeed();
      stopSteering();
      stage.stop();
      setShown(undefined);
      setNews(undefined);
    };
  }, [JSON.stringify(question)]);
  return { shown, error, news };
}

/** The nodes whose title or tags have the words, and those that `recall` finds. Undefined without a search. */
function useMatches(shown: Shown | undefined, where: Arguments): Set<Node> | undefined {
  const query = useParameter('q').trim().toLowerCase();
  const hits = useHits(query, { ...where, limit: 20 }).value;
  return useMemo(() => {
    if (!query || !shown) return undefined;
    const words = query.split(/\s+/);
    const hasWords = ({ title, tags }: Node): boolean => {
      const text = `${title} ${tags.join(' ')}`.toLowerCase();
      return words.every((word) => text.includes(word));
    };
    const recalled = (hits ?? []).filter((hit) => !hit.weak).flatMap((hit) => shown.graph.find(hit.id) ?? []);
    return new Set([...shown.graph.nodes.filter(hasWords), ...recalled]);
  }, [shown, query, hits]);
}

function summary({ nodes, edges, leftOut, pending }: Graph, matches?: Set<Node>): string {
  const count = memoriesOf(nodes.length + leftOut);
  return [
    matches && countOf(matches.size, 'match', 'matches'),
    leftOut > 0 ? `The latest ${figure(nodes.length)} of ${count}` : count,
    countOf(edges.length, 'link'),
    pending && `${figure(pending)} not yet linked by meaning`,
  ]
    .filter(Boolean)
    .join(' · ');
}

function Nothing({ isFiltered }: { isFiltered: boolean }): JSX.Element {
  return isFiltered ? (
    <Empty shape={SearchX} title="No memory fits">
      Loosen a filter. What is in the trash has no place in the graph.
    </Empty>
  ) : (
    <Empty shape={Waypoints} title="Nothing to draw yet" command='lumen remember "We deploy on Fridays"'>
      Each memory appears here as it is saved, linked to those that share its tags or its meaning.
    </Empty>
  );
}

export function GraphView(): JSX.Element {
  const [around, open, project, form] = ['around', 'open', 'project', 'as'].map(useParameter);
  const depth = useParameter('depth') || '2';
  const tags = useParameter('tags').trim() || null;
  const where = inPlace(around ? '' : project);
  const question = around ? { ...where, around: [around], depth } : { ...where, tags };
  const canvas = useRef<HTMLCanvasElement>(null);
  const { shown, error, news } = useGraph(canvas, question);
  const matches = useMatches(shown, where);
  const hidden = useHidden();
  const colours = useCell(palette);
  useLayoutEffect(
    () => shown?.stage.look({ hidden, matches, marked: [open, around].filter(Boolean) }),
    [shown?.stage, hidden.join(), matches, open, around, colours],
  );
  const listed = useMemo(
    () => shown?.graph.nodes.filter((node) => !hidden.includes(node.category) && (matches?.has(node) ?? true)),
    [shown, hidden.join(), matches],
  );
  const isEmpty = shown?.graph.nodes.length === 0;
  const isList = form === 'list' && !isEmpty;
  const query = useParameter('q');
  return (
    <Page
      title={around ? 'Local graph' : 'Graph'}
      note={shown && !isEmpty && summary(shown.graph, matches)}
      actions={<Segments label="Form" value={form} options={FORMS} onChange={(as) => setQuery({ as })} />}
    >
      <search class="toolbar">
        <SearchField label="Highlight" />
        {around ? (
          <>
            <Segments label="Depth" value={depth} options={DEPTHS} onChange={(steps) => setQuery({ depth: steps })} />
            <Button shape={X} onClick={() => go(hrefWith({ around: null, depth: null }))}>
              Whole graph
            </Button>
          </>
        ) : (
          <>
            <ProjectFilter unchosen="All projects" />
            <TagFilter />
          </>
        )}
      </search>
      {[error, ...(shown?.graph.unreadable ?? [])].filter(Boolean).map((text) => (
        <Problem key={text}>{text}</Problem>
      ))}
      <div class="graph">
        <canvas
          key={JSON.stringify(question)}
          ref={canvas}
          tabIndex={isList || isEmpty ? -1 : 0}
          role="img"
          aria-label="A map of the memories. The form “List” has the same ones."
        />
        {isEmpty && <Nothing isFiltered={Boolean(around || tags)} />}
        {isList && listed && <NodeList nodes={listed} question={[question, hidden, query]} />}
        {shown && !isEmpty && !isList && (
          <>
            <Ticker news={news} />
            <Legend />
            <ZoomButtons stage={shown.stage} />
          </>
        )}
      </div>
    </Page>
  );
}
