// Node's own client, because `fetch` cannot be held to an address that has been checked.
import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { LookupFunction } from 'node:net';
import { createSecureContext, getCACertificates, type SecureContext } from 'node:tls';

export interface Hop {
  url: URL;
  method: string;
  /** With names in lower case. */
  headers: Record<string, string>;
  body?: string;
}

const contexts = new WeakMap<string[], SecureContext>();

/** Node's authorities and the system's. Parsing them blocks for long, so it is done once for each set of Node's. */
function trustedAuthorities() {
  const own = getCACertificates('default');
  const context = contexts.get(own) ?? createSecureContext({ ca: [...own, ...getCACertificates('system')] });
  contexts.set(own, context);
  return context;
}

export const wire = {
  resolve: (host: string) => lookup(host, { all: true }),

  /** Connects to one of `addresses` and to nothing else: no second look-up, no proxy, no reused socket. */
  send({ url, method, headers, body }: Hop, addresses: LookupAddress[], signal: AbortSignal) {
    const pinned: LookupFunction = (_host, _options, answer) => process.nextTick(answer, null, addresses);
    const length = body !== undefined && { 'content-length': Buffer.byteLength(body) };
    const isSecure = url.protocol === 'https:';
    const options = {
      method,
      headers: { ...headers, ...length },
      agent: false,
      lookup: pinned,
      autoSelectFamily: true,
      signal,
      ...(isSecure && { secureContext: trustedAuthorities() }),
    };
    return new Promise<IncomingMessage>((resolve, reject) => {
      const request = (isSecure ? https : http).request(url, options);
      request.on('response', resolve).on('error', reject);
      request.on('close', () => reject(new Error('the connection closed without an answer')));
      request.end(body);
    });
  },
};
