// The manual page, from `lumen help --json`.
import { commonOptions, jsonRemark, ownOptions, spelling } from './markdown.mjs';

const ESCAPES = { '\\': '\\e', '-': '\\-', "'": '\\(aq', '~': '\\(ti', '"': '\\(dq' };

const roff = (text) => text.replace(/[\\\-'~"]/g, (character) => ESCAPES[character]).replace(/^\./, '\\&.');
const item = (term, meaning) => ['.TP', `.B ${roff(term)}`, roff(meaning)];
const optionItem = (option) => item(spelling(option), option.help);

const entry = (command) => [
  `.SS ${roff(command.usage)}`,
  roff(`${command.summary}.${jsonRemark(command)}`),
  ownOptions(command).map(optionItem),
  ['.PP', '.EX', command.examples.map(roff), '.EE'],
];

export function manualPage(commands, version) {
  const lines = [
    '.\\" Generated from the program. CONTRIBUTING.md says how to update it.',
    `.TH LUMEN 1 2027-01-10 "${version}"`,
    ['.SH NAME', 'lumen \\- a local memory for coding agents'],
    ['.SH SYNOPSIS', '.B lumen', '.I COMMAND', '.RI [ OPTIONS ]'],
    '.SH DESCRIPTION',
    'An agent saves decisions, conventions and fixes,',
    'and finds them again in later conversations, by their words or their meaning.',
    ['.B lumen install', 'connects the agent clients on this machine.'],
    'The same memories are on the command line, and in the dashboard of',
    '.BR "lumen ui" .',
    ['.SH OPTIONS', commonOptions(commands).map(optionItem)],
    [...Map.groupBy(commands, (command) => command.group)].map(([group, members]) => [
      `.SH ${roff(group.toUpperCase())}`,
      members.map(entry),
    ]),
    '.SH ENVIRONMENT',
    item('LUMEN_HOME', 'As --home.'),
    item('LUMEN_TOKEN', 'The token for serve-http and connect.'),
    ['.PP', 'Each setting has a variable too, such as', '.B LUMEN_BRIEF_TOKENS', 'for', '.BR briefTokens .'],
    '.SH FILES',
    item('~/.config/lumen/config.json', "The settings, on Linux. 'lumen config' names the file in use."),
    item('~/.local/share/lumen', "The memories, on Linux. 'lumen status' names the folder in use."),
    '.SH EXIT STATUS',
    item('0', 'Done, even if nothing was found.'),
    item('1', 'Failed or refused.'),
    item('2', 'A wrong command, flag or value.'),
    ['.SH SEE ALSO', 'The guide in', '.I share/doc/lumen', "under the installation's prefix."],
  ];
  return `${lines.flat(Number.POSITIVE_INFINITY).join('\n')}\n`;
}
