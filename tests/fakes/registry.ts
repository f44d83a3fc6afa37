import { sendJson, startLoopback } from './loopback.ts';

const PARAMETERS = ['limit', 'cursor', 'search', 'version', 'updated_since'];

/** The MCP registry's API 0.1 on a loopback port. A record is a `server.json`, plus `status` and `isLatest`. */
export async function fakeRegistry(records) {
  const listing = ({ status = 'active', isLatest = true, ...server }) => ({
    server,
    _meta: { 'io.modelcontextprotocol.registry/official': { status, isLatest } },
  });
  const latest = records.filter((record) => record.isLatest !== false);
  const refusal = (status, detail) => [status, { status, detail }];

  function list(query) {
    const unknown = [...query.keys()].find((key) => !PARAMETERS.includes(key));
    if (unknown) return refusal(422, `unknown parameter ${unknown}`);
    const limit = Number(query.get('limit') ?? 30);
    if (!(limit >= 1 && limit <= 100)) return refusal(422, 'limit must be from 1 to 100');
    const matches = (query.get('version') === 'latest' ? latest : records).filter(({ name }) =>
      name.toLowerCase().includes(query.get('search')?.toLowerCase() ?? ''),
    );
    // The characters of a cursor need encoding, as those of the real ones do.
    const cursorOf = ({ name, version }) => `${name}:${version}+&`;
    const start = query.has('cursor') ? matches.findIndex((record) => cursorOf(record) === query.get('cursor')) + 1 : 0;
    if (query.has('cursor') && start === 0) return refusal(400, 'invalid cursor');
    const page = matches.slice(start, start + limit);
    const nextCursor = start + limit < matches.length ? cursorOf(page.at(-1)) : '';
    return [200, { servers: page.map(listing), metadata: { count: page.length, nextCursor } }];
  }

  function answer({ pathname, searchParams }) {
    if (pathname === '/v0.1/servers') return list(searchParams);
    const name = /^\/v0\.1\/servers\/([^/]+)\/versions\/latest$/.exec(pathname)?.[1];
    const record = name && latest.find((each) => each.name === decodeURIComponent(name));
    return record ? [200, listing(record)] : refusal(404, 'Server not found');
  }

  const { url, stop } = await startLoopback((request, response) => sendJson(response, ...answer(request.url)));
  return { url, close: stop };
}
