// A GitHub Enterprise or GitLab server: real git repositories behind `git http-backend`, and the REST API over them.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { putFiles } from '../builtins/put-files.ts';
import { tempFolder } from '../support/home.ts';
import { sendJson, startLoopback } from './loopback.ts';

const ROUTES = {
  github: /^\/api\/v3\/repos\/([^/]+\/[^/]+)\/(.*)$/,
  gitlab: /^\/api\/v4\/projects\/([^/]+)\/(.*)$/,
};

/** A repository whose name holds `private` needs the token. `instead` may answer a request first, and then returns true. */
export async function fakeForge(kind, { root = tempFolder(), ...loopback } = {}) {
  const token = `test-token-${kind}`;
  const env = { PATH: process.env.PATH, HOME: root };
  const folderOf = (name) => join(root, `${name}.git`);
  const run = (args, options) => execFileSync('git', args, { env, stdio: 'pipe', maxBuffer: 2 ** 30, ...options });
  const git = (name, ...args) => run(args, { cwd: folderOf(name) });

  function nodes(name, tree, recursive) {
    const rows = git(name, 'ls-tree', '-z', '-l', ...(recursive ? ['-r', '-t'] : []), tree).toString();
    return [...rows.matchAll(/(\d+) (\w+) (\w+) +(\S+)\t([^\0]+)\0/g)].map(([, mode, type, sha, size, path]) => ({
      mode,
      type,
      sha,
      path,
      ...(type === 'blob' && { size: Number(size) }),
    }));
  }

  function github(name, route, { url: { searchParams: query }, headers }, response) {
    if (!headers['user-agent']) return sendJson(response, 403, { message: 'A User-Agent header is required.' });
    const tree = /^git\/trees\/(.+)$/.exec(route)?.[1];
    if (tree) return sendJson(response, 200, { tree: nodes(name, tree, query.has('recursive')), truncated: false });
    const object = `${query.get('ref') ?? 'HEAD'}:${/^contents\/(.*)$/.exec(route)[1]}`;
    if (git(name, 'cat-file', '-t', object).includes('tree')) {
      return sendJson(
        response,
        200,
        nodes(name, object).map((node) => ({ ...node, _links: {} })),
      );
    }
    if (!headers.accept.includes('raw')) return sendJson(response, 200, { encoding: 'base64' });
    return response.writeHead(200, { 'content-type': headers.accept }).end(git(name, 'cat-file', 'blob', object));
  }

  function gitlab(name, route, { url: { searchParams: query } }, response) {
    const ref = query.get('ref') ?? 'HEAD';
    const file = /^repository\/files\/(.+)\/raw$/.exec(route)?.[1];
    if (file) return response.end(git(name, 'cat-file', 'blob', `${ref}:${file}`));
    const path = query.get('path') ?? '';
    const all = nodes(name, `${ref}:${path}`, query.get('recursive') === 'true');
    const [page, size] = [Number(query.get('page') ?? 1), Math.min(100, Number(query.get('per_page') ?? 20))];
    const shown = all
      .slice((page - 1) * size, page * size)
      .map(({ sha, mode, type, ...node }) => ({ id: sha, mode, type, path: join(path, node.path) }));
    return sendJson(response, 200, shown, { 'x-next-page': page * size < all.length ? page + 1 : '' });
  }

  function rest(request, response) {
    const [, name, route] = ROUTES[kind].exec(request.url.pathname)?.map(decodeURIComponent) ?? [];
    const { authorization, 'private-token': given = authorization?.slice('Bearer '.length) } = request.headers;
    if (given !== undefined && given !== token) return sendJson(response, 401, { message: 'Bad credentials' });
    try {
      if (name.includes('private') && !given) throw new Error('Hidden');
      return { github, gitlab }[kind](name, route, request, response);
    } catch {
      return sendJson(response, 404, { message: 'Not Found' });
    }
  }

  function smartHttp({ method, url, headers, body }, response) {
    const [name, service] = url.pathname.slice(1).split('.git/');
    const password = atob(headers.authorization?.slice('Basic '.length) ?? '').split(':')[1];
    if (password !== token && (name.includes('private') || !existsSync(folderOf(name)))) {
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    }
    const cgi = {
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      PATH_INFO: `/${name}.git/.git/${service}`,
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: method,
      CONTENT_TYPE: headers['content-type'],
      HTTP_CONTENT_ENCODING: headers['content-encoding'],
      GIT_PROTOCOL: headers['git-protocol'],
    };
    const output = run(['http-backend'], { env: { ...env, ...cgi }, input: body });
    const split = output.indexOf('\r\n\r\n');
    const lines = output.toString('latin1', 0, split).split('\r\n');
    const { Status = '200', ...fields } = Object.fromEntries(lines.map((line) => line.split(': ')));
    return response.writeHead(Number.parseInt(Status, 10), fields).end(output.subarray(split + 4));
  }

  const fake = await startLoopback((request, response) => {
    if (fake.instead?.(request, response)) return;
    (request.url.pathname.startsWith('/api/') ? rest : smartHttp)(request, response);
  }, loopback);
  return Object.assign(fake, {
    token,
    env: { [`TOOLDECK_${kind.toUpperCase()}_URL`]: fake.url },
    tokenEnv: { [`${kind.toUpperCase()}_ACCESS_TOKEN`]: token },
    /** Adds a commit, and a tag for it if one is named. */
    commit(name, files, tag = undefined) {
      putFiles(folderOf(name), files);
      git(name, 'init', '--initial-branch=main');
      // A collection in the background would outlive the test.
      git(name, 'config', 'gc.auto', '0');
      git(name, 'add', '.');
      git(name, '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--message=Change');
      if (tag) git(name, 'tag', tag);
    },
  });
}
