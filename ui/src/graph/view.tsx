import type { JSX } from 'preact';
import { Page } from '../parts/page';

export function GraphView(): JSX.Element {
  return <Page title="Graph">{null}</Page>;
}
