import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json; charset=utf-8', ...headers });
  response.end(JSON.stringify(body));
}

/**
 * An HTTP server that ends with the test, or when `atEnd` says. `answer` gets `{method, url, headers, body}`, which
 * `requests` keeps too.
 */
export async function startLoopback(answer, { certificate = undefined, atEnd = onTestFinished } = {}) {
  const requests = [];
  const server = (certificate ? https : http).createServer(certificate ?? {}, async (message, response) => {
    const { method, headers } = message;
    const request = { method, headers, url: new URL(message.url, 'http://fake'), body: await buffer(message) };
    requests.push(request);
    response.on('close', () => Object.assign(request, { closed: true }));
    await answer(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  atEnd(() => {
    server.closeAllConnections();
    server.close();
  });
  const { port } = server.address();
  return { port, host: `127.0.0.1:${port}`, url: `http${certificate ? 's' : ''}://127.0.0.1:${port}`, requests };
}
