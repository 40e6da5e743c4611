import { Compass, KeyRound } from 'lucide';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { connection } from './api';
import { useCell } from './cell';
import { GraphView } from './graph/view';
import { overlay } from './keys';
import { isHeld, outage } from './live';
import { MemoryPanel } from './memory/panel';
import { Empty, isMenuOpen, Page } from './parts/page';
import { Toast } from './parts/toast';
import { PersonaView } from './persona/view';
import { Overview, useLoadedOverview } from './projects';
import { Review } from './review/view';
import { useRoute } from './route';
import { SettingsView } from './settings/view';
import { Dashboard } from './views/dashboard';
import { List } from './views/list';
import { Live } from './views/live';
import { KeyList, Palette } from './views/palette';
import { SearchView } from './views/search';
import { Sidebar } from './views/sidebar';
import { Timeline } from './views/timeline';

const VIEWS: Record<string, () => JSX.Element> = {
  '/': Dashboard,
  '/search': SearchView,
  '/graph': GraphView,
  '/timeline': Timeline,
  '/live': Live,
  '/review': Review,
  '/persona': PersonaView,
  '/settings': SettingsView,
};

function View({ path }: { path: string }): JSX.Element {
  const project = path.match(/^\/projects\/(\w+)$/)?.[1];
  if (project || path === '/global') return <List key={path} projectId={project ?? null} />;
  const Shown = VIEWS[path];
  if (Shown) return <Shown />;
  return (
    <Page title="Not found">
      <Empty shape={Compass} title="There is no such page">
        Choose one in the sidebar.
      </Empty>
    </Page>
  );
}

function Shell(): JSX.Element {
  const url = useRoute();
  const open = url.searchParams.get('open');
  const shown = useCell(overlay);
  const isLost = useCell(connection) === 'lost';
  const trouble = useCell(outage);
  const waits = useCell(isHeld);
  const overview = useLoadedOverview();
  useEffect(() => isMenuOpen.set(false), [url]);
  return (
    <Overview.Provider value={overview}>
      <Sidebar />
      <main class={open ? 'with-panel' : ''}>
        <View path={url.pathname} />
        {open && <MemoryPanel key={open} id={open} projectId={url.searchParams.get('in')} />}
        <div class="banners" role="status">
          {(isLost || trouble) && (
            <span class="floating">
              {isLost ? 'Reconnecting… If the server has stopped, run “lumen ui”.' : trouble}
            </span>
          )}
        </div>
        {waits && <span class="held">Updates wait until the pointer leaves the list</span>}
        <Toast />
      </main>
      {shown === 'palette' && <Palette />}
      {shown === 'keys' && <KeyList />}
    </Overview.Provider>
  );
}

export function App(): JSX.Element {
  if (useCell(connection) !== 'locked') return <Shell />;
  return (
    <main class="alone">
      <Empty shape={KeyRound} title="This browser has no key yet" command="lumen ui">
        Open the link that this command prints. After one visit, a bookmark works.
      </Empty>
    </main>
  );
}
