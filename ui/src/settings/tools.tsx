import type { JSX } from 'preact';
import { post } from '../api';
import { optionsOf, Segments } from '../parts/controls';
import { When } from '../parts/page';
import { useQuery } from '../query';
import { hitRate, type Usage } from '../usage';
import { CHART_DAYS } from '../views/chart';
import { countOf, fullTime } from '../words';
import { type Entry, Group, Setting, setConfig } from './parts';

const GROUPS: Record<string, string> = { read: 'Every tool that reads', write: 'Every tool that writes' };

export function Tools(props: {
  project: string;
  permissions: (Entry & { reads?: boolean })[];
  usage?: Usage;
  isFixed: boolean;
}): JSX.Element {
  return (
    <Group
      title="Tools"
      note={`What agents may do, and what they did in ${CHART_DAYS} days. “Ask” sends a change to Review.`}
    >
      {props.permissions.map(({ key, value, reads }) => {
        const name = key.replace('permissions.', '');
        const used = props.usage?.tools.find(({ tool }) => tool === name);
        const note = [
          countOf(used?.calls ?? 0, 'call'),
          used?.failed && `${used.failed} failed`,
          used && name === 'recall' && `${hitRate(used)} found something`,
        ];
        return (
          <Setting
            key={key}
            name={GROUPS[name] ?? <code>{name}</code>}
            note={GROUPS[name] ? 'Unless it has a rule of its own' : note.filter(Boolean).join(' · ')}
          >
            <div class="permission">
              <Segments
                label={`Permission for ${name}`}
                value={String(value)}
                options={optionsOf(reads ? ['allow', 'block'] : ['allow', 'ask', 'block'])}
                disabled={props.isFixed}
                onChange={(chosen) => setConfig(props.project, key, chosen)}
              />
            </div>
          </Setting>
        );
      })}
    </Group>
  );
}

interface Client {
  id: string;
  name: string;
  detected: boolean;
  connected: boolean;
  files: string[];
}

export function Clients({ usage }: { usage?: Usage }): JSX.Element {
  const loaded = useQuery(0, () => post<{ clients: Client[] }>('/ui/clients', {}));
  return (
    <Group title="Clients">
      <When loaded={loaded}>
        {({ clients }) => (
          <>
            {clients
              .filter(({ detected, connected }) => detected || connected)
              .map(({ id, name, connected, files }) => (
                <Setting
                  key={id}
                  name={name}
                  note={connected ? files.join(', ') : `Connect it with “lumen install --client ${id}”`}
                >
                  <span class={connected ? 'live-dot' : ''}>{connected ? 'Connected' : 'Not connected'}</span>
                </Setting>
              ))}
            {usage?.clients.slice(0, 20).map(({ client, calls, last_at }) => (
              <Setting key={client} name={client} note={`Last call on ${fullTime(last_at)}`}>
                <span>{countOf(calls, 'call')}</span>
              </Setting>
            ))}
            {!usage?.clients.length && !clients.some(({ detected, connected }) => detected || connected) && (
              <Setting name="No client was found" note="Install one, such as Claude Code, and run “lumen install”" />
            )}
          </>
        )}
      </When>
    </Group>
  );
}
