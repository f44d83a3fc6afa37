import type { Agent, ClientRequest, IncomingMessage } from 'node:http';
import { ReadableStream as WebStream } from 'node:stream/web';
import type { TLSSocket } from 'node:tls';
import type { Fetch } from './http.ts';

// Node's fetch drops a connection after four seconds, so a slow tool would cost the next step a TLS handshake.
const KEEP_ALIVE_MS = 60_000;

const DEFAULT_HEADERS = { 'user-agent': 'tooldeck', 'accept-encoding': 'identity' };
const REDIRECTS = [301, 302, 303, 307, 308];
const WITHOUT_BODY = [204, 205, 304];

function isRefusedHandshake({ code = '' }: NodeJS.ErrnoException, { socket }: ClientRequest) {
  const { authorized, authorizationError } = (socket ?? {}) as Partial<TLSSocket>;
  // In TLS 1.3 a server asks for a client's certificate only after it has been authorized itself.
  if (authorized) return code.endsWith('CERTIFICATE_REQUIRED');
  return Boolean(authorizationError) || /SSL|EPROTO/.test(code);
}

function responseOf(message: IncomingMessage) {
  const { statusCode: status = 0, headersDistinct } = message;
  if (REDIRECTS.includes(status)) {
    message.destroy();
    throw new Error('unexpected redirect');
  }
  const headers = Object.entries(headersDistinct).map(([name, values = []]): [string, string] => [
    name,
    values.join(', '),
  ]);
  // Not `Readable.toWeb`, which throws where nobody can catch it if it is cancelled with data still buffered.
  if (!WITHOUT_BODY.includes(status))
    return new Response(WebStream.from(message) as ReadableStream, { status, headers });
  message.resume();
  return new Response(null, { status, headers });
}

/**
 * Sends chat requests with Node's HTTP client wherever `isDirect` says that no proxy is needed. A step then takes 2 ms
 * less than through Chromium. All else goes to `fetch`, which knows the system's proxy and certificates.
 */
export function withDirectPosts(fetch: Fetch, isDirect: (url: string) => boolean | Promise<boolean>): Fetch {
  const agents = new Map<string, Agent>();
  const untrustedOrigins = new Set<string>();

  /** Undefined when the TLS handshake is refused, so that the service has seen nothing. */
  function post(url: URL, body: string, { headers: given, signal }: RequestInit) {
    signal?.throwIfAborted();
    const client = process.getBuiltinModule(url.protocol === 'https:' ? 'node:https' : 'node:http');
    const agent = agents.get(url.protocol) ?? new client.Agent({ keepAlive: true, timeout: KEEP_ALIVE_MS });
    agents.set(url.protocol, agent);
    const headers = { ...DEFAULT_HEADERS, ...Object.fromEntries(new Headers(given)) };
    return new Promise<IncomingMessage | undefined>((resolve, reject) => {
      const request = client.request(url, { method: 'POST', agent, headers }, resolve);
      // Node's own `signal` destroys the socket with an error, which nobody hears once the reply has arrived whole.
      signal?.addEventListener('abort', () => {
        reject(signal.reason);
        request.destroy();
      });
      request.on('error', (error) => (isRefusedHandshake(error, request) ? resolve(undefined) : reject(error)));
      request.end(Buffer.from(body));
    });
  }

  return async (address, init) => {
    const { method, body, redirect } = init;
    const url = new URL(address);
    const isChat = method === 'POST' && typeof body === 'string' && redirect === 'error';
    if (isChat && !untrustedOrigins.has(url.origin) && (await isDirect(address))) {
      const message = await post(url, body, init);
      if (message) return responseOf(message);
      // A company's own issuer is the usual cause.
      untrustedOrigins.add(url.origin);
    }
    return fetch(address, init);
  };
}
