// Usage: node scripted-model.mjs CALLS COMMAND...
// Runs a client beside a model on loopback that asks for each tool call in CALLS, a JSON list of [tool, arguments].
// It speaks the APIs of Codex and Gemini CLI, and belongs in a network namespace of its own: its port is fixed.
import { spawn } from 'node:child_process';
import http from 'node:http';
import { text } from 'node:stream/consumers';

const [script, command, ...args] = process.argv.slice(2);
const calls = JSON.parse(script);

function codexEvents([name, input] = []) {
  const item = name
    ? { type: 'function_call', call_id: name, namespace: 'mcp__lumen', name, arguments: JSON.stringify(input) }
    : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] };
  return [
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: 'response' } },
  ];
}

function geminiEvents([name, input] = []) {
  const part = name ? { functionCall: { name: `mcp_lumen_${name}`, args: input } } : { text: 'Done.' };
  return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
}

const model = http.createServer(async (request, response) => {
  const call = (await text(request)).includes('"tools"') ? calls.shift() : undefined;
  const events = request.url.endsWith('/responses') ? codexEvents(call) : geminiEvents(call);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
});

model.listen(8111, '127.0.0.1', () => {
  spawn(command, args, { stdio: 'inherit', timeout: 100_000 }).on('exit', (status) => process.exit(status ?? 1));
});
