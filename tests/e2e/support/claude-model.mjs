// claude-model.mjs CALLS COMMAND...
//
// Runs COMMAND against a Messages API on loopback that makes the tool calls in the JSON list CALLS, one a turn.
// Prints the requests of that conversation as JSON, and exits as the command did.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

const [script, command, ...args] = process.argv.slice(2);
const calls = JSON.parse(script);
const requests = [];

function stream(response, model, call) {
  const send = (type, fields) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta, reason] = call
    ? [
        { type: 'tool_use', id: `toolu_${process.pid}_${requests.length}`, name: call.name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(call.input ?? {}) },
        'tool_use',
      ]
    : [{ type: 'text', text: '' }, { type: 'text_delta', text: 'Done' }, 'end_turn'];
  const id = `msg_${process.pid}_${requests.length}`;
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send('message_start', { message: { id, type: 'message', role: 'assistant', model, content: [], usage } });
  send('content_block_start', { index: 0, content_block: block });
  send('content_block_delta', { index: 0, delta });
  send('content_block_stop', { index: 0 });
  send('message_delta', { delta: { stop_reason: reason }, usage });
  send('message_stop');
  response.end();
}

const server = http.createServer(async (request, response) => {
  const body = await text(request);
  if (request.url.split('?')[0] !== '/v1/messages') {
    response.writeHead(404).end();
    return;
  }
  // A request with no tools is an errand of the client's own, such as naming the session.
  const message = JSON.parse(body);
  stream(response, message.model, message.tools?.length ? calls[requests.push(message) - 1] : undefined);
});
await once(server.listen(0, '127.0.0.1'), 'listening');

const client = spawn(command, args, {
  stdio: ['ignore', process.stderr, process.stderr],
  // Only keeps a broken build from hanging.
  timeout: 120_000,
  env: {
    ...process.env,
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`,
    ANTHROPIC_API_KEY: 'test',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  },
});
process.exitCode = (await once(client, 'exit'))[0] ?? 1;
server.close();
server.closeAllConnections();
console.log(JSON.stringify(requests));
