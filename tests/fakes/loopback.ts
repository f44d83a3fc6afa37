import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export { sendJson } from './send-json.ts';

/** Serves on loopback until the test ends. `stop` cuts every connection, and `start` takes the same port again. */
export async function listen(server, { address = '127.0.0.1', atEnd = onTestFinished } = {}) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  await once(server.listen(0, address), 'listening');
  const { port } = server.address();
  const stop = async () => {
    const closed = new Promise((resolve) => server.close(resolve));
    for (const socket of sockets) socket.destroy();
    await closed;
  };
  atEnd(stop);
  const host = `${address}:${port}`;
  const origin = `${server instanceof https.Server ? 'https' : 'http'}://${host}`;
  return { port, host, origin, stop, start: () => once(server.listen(port, address), 'listening') };
}

/** A self-signed certificate with its key, as a TLS server takes them. */
export function certificateFor(name) {
  const args = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout - -out - -subj /CN=${name}`;
  const pem = execFileSync('openssl', [...args.split(' '), '-addext', `subjectAltName=DNS:${name}`], { stdio: 'pipe' });
  const [key, cert] = String(pem).split(/(?=-----BEGIN CERTIFICATE)/);
  return { key, cert };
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
  const { origin, ...listening } = await listen(server, { atEnd });
  return { ...listening, url: origin, requests };
}
