import type { ComponentChildren, JSX } from 'preact';
import { post } from '../api';
import { Section } from '../parts/page';
import { act } from '../parts/toast';

export interface Entry {
  key: string;
  value: string | number | boolean;
  origin: string;
  variable?: string;
}

export interface Config {
  config_file: string;
  settings: Entry[];
  permissions: Entry[];
}

/** `project` is "" for every project. */
export function setConfig(project: string, key: string, value: string): Promise<boolean> {
  return act(async () => ({ text: (await post<{ done: string }>('/ui/config-set', { project, key, value })).done }));
}

export function Group(props: { title: string; note?: string; children: ComponentChildren }): JSX.Element {
  return (
    <Section title={props.title}>
      {props.note && <p>{props.note}</p>}
      <div class="settings">{props.children}</div>
    </Section>
  );
}

export function Setting(props: { name: ComponentChildren; note?: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="setting">
      <div>
        {props.name}
        {props.note && <p>{props.note}</p>}
      </div>
      {props.children}
    </div>
  );
}
