// The official SDKs call every tool.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Client as Client2 } from '@modelcontextprotocol/client';
import { StdioClientTransport as Transport2 } from '@modelcontextprotocol/client/stdio';
import { Client as Client1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as Transport1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { BINARY, hitsOf, idOf, World } from './support/world.mjs';

const SDKS = [
  ['1.x', Client1, Transport1, ListRootsRequestSchema],
  ['2.x in the legacy era', Client2, Transport2, 'roots/list', { mode: 'legacy' }],
  ['2.x in the modern era', Client2, Transport2, 'roots/list', { mode: { pin: '2026-07-28' } }],
];

for (const [name, Client, Transport, rootsRequest, versionNegotiation] of SDKS) {
  test(`SDK ${name} calls every tool, in the project that its roots name`, async (t) => {
    const world = new World(t);
    world.write('shop/package.json', '{"name": "shop", "scripts": {"test": "vitest run"}}');
    const client = new Client({ name: 'sdk', version: '1' }, { capabilities: { roots: {} }, versionNegotiation });
    client.setRequestHandler(rootsRequest, () => ({ roots: [{ uri: pathToFileURL(world.project).href }] }));
    await client.connect(new Transport({ command: BINARY, args: ['serve'], cwd: world.home, env: world.env }));
    try {
      assert.match(client.getInstructions(), /lumen_activate/);
      const uncalled = new Set((await client.listTools()).tools.map((tool) => tool.name));
      const call = async (tool, args) => {
        uncalled.delete(tool);
        const { content, isError } = await client.callTool({ name: tool, arguments: args });
        assert.ok(!isError, content[0].text);
        return content[0].text;
      };

      const old = idOf(await call('remember', { content: 'Upload limit is 10 MB' }));
      assert.ok((await call('check_conflicts', { content: 'Upload limit is 50 MB' })).includes(`conflict [${old}]`));
      const current = idOf(await call('remember', { content: 'Upload limit is 50 MB' }));
      assert.match(await call('supersede_memory', { old_id: old, new_id: current }), /^Superseded .* project shop/);
      assert.match(await call('update_memory', { id: current, append: 'Set in nginx.' }), /^Updated/);
      assert.match(await call('get_memory', { ids: [current] }), /50 MB\nSet in nginx\./);
      assert.deepEqual(hitsOf(await call('recall', { query: 'upload limit' })), [current]);
      assert.deepEqual(hitsOf(await call('list_memories')), [current]);
      assert.deepEqual(hitsOf(await call('lumen_activate')), [current]);
      assert.match(await call('forget', { id: current }), /trash/);
      assert.match(await call('capture_turn', { user: 'No, always use pnpm here, never npm.' }), /"content":.*pnpm/);
      assert.match(await call('init_project'), /vitest/);
      assert.match(
        await call('update_persona', { name: 'USER.md', append: 'Uses vim.' }),
        /waits for the user's review/,
      );
      assert.deepEqual([...uncalled], []);

      assert.equal((await client.callTool({ name: 'recall', arguments: {} })).isError, true);
      await assert.rejects(client.callTool({ name: 'recollect' }), { code: -32602 });
    } finally {
      await client.close();
    }
  });
}
