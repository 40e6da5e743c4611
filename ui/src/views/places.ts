import {
  Activity,
  Globe,
  History,
  type IconNode,
  Inbox,
  LayoutDashboard,
  Search,
  Settings,
  UserRound,
  Waypoints,
} from 'lucide';

/** The views that are always there. `key` follows `g`. */
export const PLACES: { path: string; name: string; key: string; shape: IconNode }[] = [
  { path: '/', name: 'Dashboard', key: 'd', shape: LayoutDashboard },
  { path: '/search', name: 'Search', key: 'f', shape: Search },
  { path: '/graph', name: 'Graph', key: 'g', shape: Waypoints },
  { path: '/timeline', name: 'Timeline', key: 't', shape: History },
  { path: '/live', name: 'Live', key: 'l', shape: Activity },
  { path: '/review', name: 'Review', key: 'r', shape: Inbox },
  { path: '/persona', name: 'Persona', key: 'p', shape: UserRound },
  { path: '/global', name: 'Global', key: 'o', shape: Globe },
  { path: '/settings', name: 'Settings', key: 's', shape: Settings },
];
