// The pages of docs/reference, from what the program says of itself.

const GENERATED = '<!-- Generated from the program. CONTRIBUTING.md says how to update it. -->';

const page = (title, ...blocks) => `${[GENERATED, `# ${title}`, ...blocks.flat(2).filter(Boolean)].join('\n\n')}\n`;
const code = (text) => `\`${text}\``;
const plain = (text = '') => text.replace(/[|<*]/g, '\\$&');
const sentence = (text) => plain(text).replace(/\.?$/, '.');
const linkTo = (heading) =>
  `[${code(heading)}](#${heading
    .replaceAll(' ', '-')
    .replace(/[^\w-]/g, '')
    .toLowerCase()})`;

function table(header, rows) {
  const line = (cells) => `| ${cells.join(' | ')} |`;
  return rows.length === 0 ? '' : [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}

export const spelling = ({ flags, placeholder }) => `${flags.join(', ')} ${placeholder}`.trim();

const optionTable = (options) =>
  table(
    ['Argument', 'Meaning'],
    options.map((option) => [code(spelling(option)), plain(option.help)]),
  );

/** The options that mean the same for every command that has them. */
export const commonOptions = (commands) => commands[0].options.filter((option) => option.common);

/** The others, after which a command that prints no JSON says so. */
export const ownOptions = (command) => command.options.filter((option) => !option.common);
export const jsonRemark = (command) =>
  command.options.some((option) => option.flags.includes('--json')) ? '' : ' It takes no --json.';

export function commandsPage(commands) {
  const groups = [...Map.groupBy(commands, (command) => command.group)];
  const entry = (command) => [
    `### lumen ${command.name}`,
    sentence(command.summary) + jsonRemark(command),
    code(command.usage),
    optionTable(ownOptions(command)),
    ['```sh', ...command.examples, '```'].join('\n'),
  ];
  return page(
    'Commands',
    `\`lumen COMMAND --help\` and \`man lumen\` say the same, and \`lumen help --json\` gives it to scripts.
[Memories](../memories.md#replies-for-scripts) has the exit statuses and the forms of dates. Commands share these options:`,
    optionTable(commonOptions(commands)),
    table(
      ['Group', 'Commands'],
      groups.map(([group, members]) => [
        group,
        members.map(({ name }) => linkTo(`lumen ${name}`).replace('lumen ', '')).join(', '),
      ]),
    ),
    groups.map(([group, members]) => [`## ${group}`, ...members.flatMap(entry)]),
  );
}

function argumentTable({ properties = {}, required = [] }) {
  const typeOf = (schema) =>
    schema.enum?.map(code).join(', ') ?? (schema.items ? `${schema.items.type}s` : schema.type);
  const row = ([name, schema]) => [
    code(name) + (required.includes(name) ? ' (required)' : ''),
    typeOf(schema),
    plain(schema.description),
  ];
  const entries = Object.entries(properties).toSorted(([a], [b]) => required.includes(b) - required.includes(a));
  return table(['Argument', 'Takes', 'Note'], entries.map(row));
}

const bodyOf = (endpoint) => endpoint?.requestBody?.content['application/json'].schema;

/** `openapi` has the descriptions that the list of tools leaves out to stay short. */
export function toolsPage(tools, instructions, openapi) {
  const effectOf = ({ annotations }) =>
    annotations.readOnlyHint ? 'Reads' : annotations.destructiveHint ? 'Changes' : 'Adds';
  const entry = ({ name, description, inputSchema }) => {
    const described = bodyOf(openapi.paths[`/v1/operations/${name}`]?.post)?.properties ?? {};
    const properties = Object.entries(inputSchema.properties)
      .filter(([argument]) => argument !== 'project')
      .map(([argument, schema]) => [argument, { description: described[argument]?.description, ...schema }]);
    return [
      `## ${name}`,
      sentence(description),
      argumentTable({ ...inputSchema, properties: Object.fromEntries(properties) }),
    ];
  };
  return page(
    'MCP tools',
    `What \`lumen serve\` offers an agent. Every tool also takes \`project\`, a name or a folder, and answers with one block of
text. [Memories](../memories.md) explains the fields. \`search_conversations\` is listed once you [turn it on](../conversations.md).`,
    table(
      ['Tool', 'Effect'],
      tools.map((tool) => [linkTo(tool.name), effectOf(tool)]),
    ),
    "The server's instructions to the agent:",
    instructions.replace(/^(.?)/gm, (first) => (first ? `> ${first}` : '>')),
    tools.map(entry),
  );
}

export function httpPage(openapi) {
  const routes = Object.entries(openapi.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, endpoint]) => ({ heading: `${method.toUpperCase()} ${path}`, endpoint })),
  );
  const inQuery = ({ parameters = [] }) => ({
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter((parameter) => parameter.required).map(({ name }) => name),
  });
  const entry = ({ heading, endpoint }) => [
    `## ${heading}`,
    sentence(endpoint.summary) + (endpoint['x-effect'] ? ` Effect: ${endpoint['x-effect']}.` : ' It needs no token.'),
    argumentTable(bodyOf(endpoint) ?? inQuery(endpoint)),
  ];
  return page(
    'HTTP routes',
    `The REST routes of \`lumen serve-http\`, as \`GET /v1/openapi.json\` describes them. Send \`Authorization: Bearer TOKEN\`,
with the arguments of a \`POST\` as a JSON object and those of a \`GET\` in the query. An operation answers
\`{"ok": true, "result": …}\`, or with \`?format=text\` its reply as \`text\`; an error is \`{"ok": false, "error": "…"}\`.
[Sharing](../sharing.md) covers tokens, limits and MCP over HTTP.`,
    routes.map(entry),
  );
}
