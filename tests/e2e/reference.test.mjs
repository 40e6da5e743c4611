// The generated pages. To rewrite them: ./dev e2e --test-update-snapshots tests/e2e/reference.test.mjs
import path from 'node:path';
import { test } from 'node:test';
import { manualPage } from './reference/manual.mjs';
import { commandsPage, httpPage, toolsPage } from './reference/markdown.mjs';
import { HttpServer } from './support/http.mjs';
import { WORDS_ONLY, World } from './support/world.mjs';

const assertFile = (t, file, text) =>
  t.assert.fileSnapshot(text, path.join(import.meta.dirname, '../..', file), { serializers: [String] });

test('the reference of commands and the manual page say what the program does', (t) => {
  const world = new World(t);
  const { commands } = world.json(['help']);
  assertFile(t, 'docs/reference/cli.md', commandsPage(commands));
  assertFile(t, 'packaging/lumen.1', manualPage(commands, world.ok(['--version']).trim()));
});

test('the references of tools and routes say what the servers offer', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const openapi = (await (await HttpServer.start(world)).get('/v1/openapi.json')).json;
  assertFile(t, 'docs/reference/http.md', httpPage(openapi));

  world.ok(['conversations', 'enable']);
  const server = world.start();
  const { instructions } = await server.initialize();
  const { tools } = (await server.request('tools/list')).result;
  assertFile(t, 'docs/reference/tools.md', toolsPage(tools, instructions, openapi));
});
