import { join } from 'node:path';
import { PhotonImage } from '@cf-wasm/photon/node';
import { putFiles } from '../../tests/builtins/put-files.ts';
import { sendJson } from '../../tests/fakes/loopback.ts';
import { seededWords } from '../support/text.ts';

const words = seededWords();
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

function repeatUpTo(chars, make) {
  let text = '';
  while (text.length < chars) text += make();
  return text;
}

const prose = (chars) => repeatUpTo(chars, () => `${words(14)}.\n`);

/** Fifty in a folder. Only the last holds "needle". */
const smallFiles = (count) =>
  Object.fromEntries(
    times(count, (at) => [`part-${Math.floor(at / 50)}/${at}.txt`, prose(1000) + (at === count - 1 ? 'needle' : '')]),
  );

export async function timeFiles({ figure, timeCall }, { workspace }, scale) {
  const [path, content] = ['large.txt', `${prose(scale * 1e6)}mark 0`];
  const isWhole = ({ bytes }) => bytes === content.length;
  await figure('`files:write`, 1 MB', () => timeCall('files:write', { path, content }, isWhole));
  await figure('`files:edit`, 1 MB', (run) =>
    timeCall('files:edit', { path, oldText: `mark ${run}`, newText: `mark ${run + 1}` }, isWhole),
  );
  await figure('`files:read`, the last million characters of 1 MB', () =>
    timeCall('files:read', { path, offset: content.length - 1e6 }, (page) => page.content.endsWith('mark 5')),
  );
  await figure('`files:search`, one file of 1 MB', () =>
    timeCall('files:search', { path, query: 'Mark' }, ({ matches }) => matches.length === 1),
  );

  putFiles(join(workspace, 'many'), smallFiles(scale * 1000));
  await figure('`files:list`, 1,000 files', () =>
    timeCall('files:list', { path: 'many', recursive: true }, ({ entries }) => entries.length === 1000),
  );
  const search = () =>
    timeCall('files:search', { path: 'many', query: 'needle' }, ({ matches }) => matches.length === 1);
  await figure('`files:search`, 1,000 files', search, 3);
}

export async function timeWeb({ figure, timeCall }, { site }, scale) {
  const section = () =>
    `<section class="card"><h2>${words(4)}</h2><p>${words(30)} <a href="/${words(1)}">${words(2)}</a> <b>${words(3)}</b></p>
     <ul>${times(3, () => `<li><span>${words(5)}</span></li>`).join('')}</ul></section>`;
  const page = `<!doctype html><html><body>${repeatUpTo(scale * 200_000, section)}<p>The end.`;
  site.answer = (response) => response.setHeader('content-type', 'text/html').end(page);
  const request = () => timeCall('web:request', { url: site.url }, ({ body }) => body.endsWith('\nThe end.'));
  await figure('`web:request`, a 200 KB page, first', request, 1);
  await figure('`web:request`, a 200 KB page, later', request);
}

/** A set holds at most 1,000 keys, so it is the values that grow. */
export async function timeSession({ figure, timeCall }, _, scale) {
  const value = 'x'.repeat(scale * 1000);
  const set = (key) => timeCall('session:set', { key, value }, (kept) => kept.key === key);
  for (let at = 0; at < 1000; at++) await set(`key-${at}`);
  await figure('`session:set`, among 1,000 values of 1 KB', () => set('key-500'), 15);
  await figure('`session:get`', () => timeCall('session:get', { key: 'key-500' }, (got) => got.value === value), 15);
  await figure('`session:list`', () => timeCall('session:list', {}, ({ keys }) => keys.length === 1000), 15);
}

export async function timeBasics({ figure, timeCall }, _, scale) {
  const expression = times(scale * 10, () => '(2*3-5)^2').join('+');
  await figure('`basics:calculate`, 100 characters', () =>
    timeCall('basics:calculate', { expression }, ({ result }) => result === String(scale * 10)),
  );
  const text = prose(scale * 100_000);
  const count = () => timeCall('basics:text_length', { text }, ({ characters }) => characters === text.length);
  await figure('`basics:text_length`, 100 KB', count, 3);
  await figure('`basics:time`, one city at both sizes', () =>
    timeCall('basics:time', { city: 'Portland, Maine' }, ({ timeZone }) => timeZone === 'America/New_York'),
  );
}

/** The model sends a megapixel with a photograph's grain. Ten times the area is the largest size. */
export async function timeImages({ figure, timeCall }, { images }, scale) {
  const shade = (_, at) => (at % 4 === 3 ? 255 : (at % 4096) / 20 + (Math.imul(at, at * 2654435761) >>> 29));
  const png = new PhotonImage(Uint8Array.from({ length: 4 * 1024 ** 2 }, shade), 1024, 1024).get_bytes();
  const data = [{ b64_json: Buffer.from(png).toString('base64') }];
  images.instead = (response) => sendJson(response, 200, { data });
  const width = Math.round(4096 * Math.sqrt(scale / 10));
  const draw = () => timeCall('images:generate', { prompt: 'A fox', width }, (saved) => saved.height === width);
  await figure('`images:generate`, 1.7 megapixels', draw, 1);
}

/** These times include the fake forge's, which runs git for each request. */
export async function timeRepos({ figure, timeCall }, { forge }, scale) {
  const repo = 'acme/app';
  forge.commit(repo, smallFiles(scale * 1000));
  await figure('`repos:tree`, 1,000 files', () =>
    timeCall('repos:tree', { repo }, ({ entries }) => entries.length === 1000),
  );
  await figure('`repos:read`, one of them', () =>
    timeCall('repos:read', { repo, path: 'part-0/0.txt' }, ({ bytes }) => bytes >= 1000),
  );
  await figure('`repos:clone`, 1,000 files', () => timeCall('repos:clone', { repo }, ({ path }) => path === 'app'), 1);
}
