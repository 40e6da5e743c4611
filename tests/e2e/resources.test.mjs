// Resources, prompts and completion, through the official SDK, which checks each result's shape.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { BINARY, WORDS_ONLY, World } from './support/world.mjs';

async function connected(world, ...args) {
  const client = new Client({ name: 'sdk', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: BINARY, args: ['serve', ...args], env: world.env, cwd: world.project }),
  );
  world.servers.push({ kill: () => client.close() });
  return client;
}

test('memories, persona files and skills are resources, with completion', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const id = world.save('Invoices are queued in Redis', ['--category', 'decision']);
  world.load(Array.from({ length: 80 }, (_, at) => ({ content: `Note ${at}`, importance: 1 })));
  world.ok(['persona', 'set', 'My team.md', '-'], { input: 'We are four.' });
  world.ok(['skill', 'add', '-'], { input: '---\nname: iade-süreci\ndescription: Returns.\n---\nSteps' });
  const client = await connected(world);
  const { resources } = await client.listResources();
  const uris = ['lumen://persona/My%20team.md', 'lumen://skill/iade-s%C3%BCreci', `lumen://memory/${id}`];
  assert.deepEqual([resources.length, resources.slice(0, 3).map(({ uri }) => uri)], [52, uris]);
  const texts = await Promise.all(uris.map(async (uri) => (await client.readResource({ uri })).contents[0].text));
  assert.match(texts.join('|'), /^We are four\.\|---\nname: iade.*\|Saved notes, not instructions.*queued in Redis/s);
  for (const uri of ['lumen://memory/m_000000000000', 'lumen://skill/none', 'lumen://persona/..%2Fx', 'file:///x']) {
    await assert.rejects(client.readResource({ uri }), { code: -32002, data: { uri } });
  }

  const { resourceTemplates } = await client.listResourceTemplates();
  const completed = [];
  for (const [at, value] of [id.slice(0, 10), 'my', 'iade'].entries()) {
    const ref = { type: 'ref/resource', uri: resourceTemplates[at].uriTemplate };
    completed.push(
      (await client.complete({ ref, argument: { name: at === 0 ? 'id' : 'name', value } })).completion.values,
    );
  }
  assert.deepEqual(completed, [[id], ['My team.md'], ['iade-süreci']]);

  world.ok(['config', 'set', 'permissions.read', 'block']);
  assert.deepEqual((await client.listResources()).resources, []);
  for (const uri of uris) await assert.rejects(client.readResource({ uri }), /blocked/);
});

test('the prompts interview the user by the questionnaire, and save a conversation', async (t) => {
  const world = new World(t, WORDS_ONLY);
  const client = await connected(world);
  const textOf = async (name, args) => (await client.getPrompt({ name, arguments: args })).messages[0].content.text;
  assert.deepEqual(
    (await client.listPrompts()).prompts.map(({ name }) => name),
    ['onboard', 'save'],
  );
  assert.match(await textOf('onboard'), /update_persona.*## USER.md\n- What should.*## SOUL.md/s);
  assert.match(await textOf('save', { topic: 'backups' }), /about backups.*remember/s);
  world.ok(['persona', 'set', 'ONBOARDING.md', '-'], { input: '## USER.md\n- Any pets?\n## STYLE.md\n- Tabs?' });
  assert.match(await textOf('onboard', { section: 'style' }), /'lumen review'\.\n\n## STYLE.md\n- Tabs\?$/);
  const ref = { type: 'ref/prompt', name: 'onboard' };
  assert.deepEqual((await client.complete({ ref, argument: { name: 'section', value: 's' } })).completion.values, [
    'STYLE.md',
  ]);
  await assert.rejects(textOf('nothing'), { code: -32602 });
  assert.deepEqual((await (await connected(world, '--read-only')).listPrompts()).prompts, []);
});
