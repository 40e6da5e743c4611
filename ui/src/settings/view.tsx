import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { post } from '../api';
import { useCell } from '../cell';
import { Filter, optionsOf, Segments } from '../parts/controls';
import { Page, Scroller, When } from '../parts/page';
import { Overview, useProjects } from '../projects';
import { useQuery } from '../query';
import { useParameter } from '../route';
import { ACCENTS, accent, THEMES, theme } from '../theme';
import { useUsage } from '../usage';
import { type Config, Group, Setting, setConfig } from './parts';
import { Clients, Tools } from './tools';

/** For each setting's key, its name and what it does. */
type Labels = Record<string, [string, string]>;

const SCOPE: Labels = {
  recallGlobal: ['Global memories', 'Recall and the brief include them beside the project’s'],
  hints: ['Hints', 'The prompt hook adds memories that fit a prompt'],
  briefTokens: ['Size of the brief', 'In tokens'],
  paused: ['Pause', 'Nothing is saved or recalled'],
};

const PRIVACY: Labels = {
  redactSecrets: ['Redact secrets', 'Keys, tokens and passwords are replaced before anything is stored'],
  redactPersonal: ['Redact personal data', 'So are emails, phone numbers, IP addresses and Turkish national IDs'],
  lifetime: ['Lifetime of new memories', 'A span such as 90d, or never'],
};

function Values(props: { config: Config; labels: Labels; project: string; isFixed: boolean }): JSX.Element[] {
  return Object.entries(props.labels).flatMap(([key, [name, note]]) => {
    const entry = props.config.settings.find((one) => one.key === key);
    if (!entry) return [];
    const isVariable = entry.origin === entry.variable;
    const disabled = props.isFixed || isVariable;
    const set = (value: string): void => void setConfig(props.project, key, value);
    return (
      <Setting key={key} name={name} note={isVariable ? `Set by ${entry.variable}` : note}>
        {typeof entry.value === 'boolean' ? (
          <Segments
            label={name}
            value={entry.value ? 'on' : 'off'}
            options={optionsOf(['off', 'on'])}
            disabled={disabled}
            onChange={set}
          />
        ) : (
          <input
            key={entry.value}
            aria-label={name}
            defaultValue={String(entry.value)}
            disabled={disabled}
            onChange={(event) => set(event.currentTarget.value)}
          />
        )}
      </Setting>
    );
  });
}

function Appearance(): JSX.Element {
  const chosen = useCell(accent);
  return (
    <Group title="Appearance">
      <Setting name="Theme">
        <Segments
          label="Theme"
          value={useCell(theme)}
          options={optionsOf(THEMES)}
          onChange={(name) => theme.set(name)}
        />
      </Setting>
      <Setting name="Accent">
        <fieldset class="swatches" aria-label="Accent">
          {ACCENTS.map((name) => (
            <button
              key={name}
              type="button"
              data-accent={name}
              aria-label={name}
              aria-pressed={name === chosen}
              onClick={() => accent.set(name)}
            />
          ))}
        </fieldset>
      </Setting>
    </Group>
  );
}

export function SettingsView(): JSX.Element {
  const project = useParameter('project');
  const { status } = useContext(Overview);
  const usage = useUsage().value;
  const loaded = useQuery(project, () => post<Config>('/ui/config', { project }));
  const projects = useProjects().map(({ id, name }) => [id, name] as const);
  const isFixed = Boolean(status?.server);
  return (
    <Page
      title="Settings"
      actions={!isFixed && <Filter name="project" label="Settings of" options={[['', 'All projects'], ...projects]} />}
    >
      <Scroller kind="padded slim">
        <Appearance />
        {isFixed && (
          <p class="callout spaced">
            The memory is shared, so what holds is set on {status?.server}. Below are this machine’s settings.
          </p>
        )}
        <When loaded={loaded}>
          {(config) => (
            <>
              <Group title="Scope">
                <Values config={config} labels={SCOPE} project={project} isFixed={isFixed} />
              </Group>
              <Group
                title="What is stored"
                note="Memories, persona files and skills with their history, unencrypted, a log of calls without their text, and conversations only if you turn on their search. Text inside <private> tags is never stored."
              >
                <Values config={config} labels={PRIVACY} project={project} isFixed={isFixed} />
              </Group>
              <Tools project={project} permissions={config.permissions} usage={usage} isFixed={isFixed} />
            </>
          )}
        </When>
        <Clients usage={usage} />
        <Group title="About">
          {[
            ['Shared server', status?.server],
            ['Data folder', status?.data_dir],
            ['Settings file', loaded.value?.config_file],
            ['Search', status && (status.meaning ? 'words and meaning' : 'words only')],
            ['Version', status?.version],
          ].map(
            ([name, value]) =>
              value && (
                <Setting key={name} name={name}>
                  <code>{value}</code>
                </Setting>
              ),
          )}
        </Group>
      </Scroller>
    </Page>
  );
}
