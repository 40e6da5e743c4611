import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runClaude } from './support/claude.mjs';
import { skipWithoutNamespaces as skip } from './support/namespace.mjs';
import { BINARY, hitsOf, idOf, World } from './support/world.mjs';

const ERAS = { modern: {}, legacy: { MCP_PROTOCOL_NEGOTIATION: 'legacy' } };

for (const [era, env] of Object.entries(ERAS)) {
  test(`Claude Code saves in one run and recalls in the next, in the ${era} era`, { skip }, async (t) => {
    const world = new World(t);
    const wire = world.path('wire.jsonl');
    const lumen = { command: 'bash', args: ['-c', 'exec "$0" serve < <(tee -a "$1")', BINARY, wire] };
    const args = ['--allowedTools', 'mcp__lumen', '--mcp-config', JSON.stringify({ mcpServers: { lumen } })];

    const content = 'Invoices are queued in Redis because Postgres locks were too slow';
    const first = await runClaude(world, 'Note the decision', {
      args,
      env,
      calls: [{ name: 'mcp__lumen__remember', input: { content, category: 'decision' } }],
    });
    assert.match(first.results[0].text, /^Saved .* shop/);
    assert.match(JSON.stringify(first.requests[0]), /Lumen is your memory across sessions/);
    assert.ok(first.requests[0].tools.some((tool) => tool.name === 'mcp__lumen__recall'));

    const second = await runClaude(world, 'Where do invoices wait?', {
      args,
      env,
      cwd: world.folder('shop/billing'),
      calls: [{ name: 'mcp__lumen__recall', input: { query: 'where do invoices wait' } }],
    });
    const id = idOf(first.results[0].text);
    assert.deepEqual(hitsOf(second.results[0].text), [id]);
    assert.ok(second.results[0].text.includes(content));
    assert.match(world.ok(['show', id]), /claude-code/);
    assert.equal(world.read(wire).includes('"method":"initialize"'), era === 'legacy');
  });
}
