import { createParser } from 'eventsource-parser';
import { expect, onTestFinished } from 'vitest';
import { startCli } from './cli.ts';

/** Talks to a running `tooldeck serve`. */
export function apiClient(origin, token) {
  const headers = { authorization: `Bearer ${token}` };
  async function send(method, path, body = undefined) {
    const response = await fetch(origin + path, {
      method,
      headers,
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    return { status: response.status, ...(await response.json()) };
  }
  /** The events so far, in an array that keeps growing. */
  async function listen(path, extraHeaders = {}) {
    const abort = new AbortController();
    onTestFinished(() => abort.abort());
    const response = await fetch(origin + path, { headers: { ...headers, ...extraHeaders }, signal: abort.signal });
    const events = [];
    const parser = createParser({ onEvent: ({ id, data }) => events.push({ id, ...JSON.parse(data) }) });
    const sink = new WritableStream({ write: (text) => parser.feed(text) });
    response.body
      .pipeThrough(new TextDecoderStream())
      .pipeTo(sink)
      .catch(() => {});
    return events;
  }
  const post = (path, body) => send('POST', path, body);
  const webhook = (tool_name, parameters = {}, session_id = 'one') =>
    post('/api/adk-webhook', { session_id, tool_name, parameters, request_id: 'r1' });
  return { origin, token, headers, send, listen, post, webhook };
}

export async function startServe(user, ...args) {
  const running = startCli(user, ['serve', '--port', '0', ...args]);
  onTestFinished(async () => {
    running.child.kill();
    await running.finished;
  });
  await expect
    .poll(() => running.output.stdout || (running.child.exitCode !== null && running.output.stderr))
    .toMatch(/^http:.*\n/);
  const url = new URL(running.output.stdout.trim());
  const token = user.env.TOOLDECK_TOKEN ?? new URLSearchParams(url.hash.slice(1)).get('token');
  return { ...running, url: url.href, port: url.port, ...apiClient(`http://127.0.0.1:${url.port}`, token) };
}
