import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { readPackageFile } from '../project/package.ts';
import type { Env, Project } from '../project/paths.ts';
import { describeError, errorCode, UsageError } from '../system/errors.ts';
import { createApi, RequestError } from './api.ts';
import { openApiDocument } from './openapi.ts';
import { isAnotherUser } from './peer.ts';

const ADDRESS = '127.0.0.1';
/** A page elsewhere can point a name of its own at loopback, but cannot change the Host header. */
const LOOPBACK_HOST = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d{1,5})?$/i;

const HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  'Cache-Control': 'no-store',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  Allow: 'GET, HEAD',
};

const ASSETS = [
  ['/', 'templates/dashboard/index.html', 'text/html'],
  ['/dashboard.css', 'templates/dashboard/dashboard.css', 'text/css'],
  ['/icon.svg', 'templates/dashboard/icon.svg', 'image/svg+xml'],
  ['/dashboard.js', 'dist/dashboard.js', 'text/javascript'],
] as const;

interface Page {
  type: string;
  body: string;
}
type Pages = Map<string, (query: URLSearchParams) => Page | Promise<Page>>;

const json = (value: unknown): Page => ({ type: 'application/json', body: JSON.stringify(value) });

function pagesOf(project: Project, env: Env): Pages {
  const api = createApi(project, env);
  const pages: Pages = new Map([['/openapi.json', () => json(openApiDocument(api))]]);
  for (const [path, file, type] of ASSETS) pages.set(path, () => ({ type, body: readPackageFile(file) }));
  for (const [path, route] of Object.entries(api)) pages.set(path, async (query) => json(await route.answer(query)));
  return pages;
}

async function answer(pages: Pages, { method, headers, socket, url = '/' }: http.IncomingMessage): Promise<Page> {
  if (isAnotherUser(socket)) throw new RequestError(403, 'Only the user who started this server can read it.');
  if (!LOOPBACK_HOST.test(headers.host ?? '')) throw new RequestError(403, 'Use localhost or 127.0.0.1 as the host.');
  if (method !== 'GET' && method !== 'HEAD') throw new RequestError(405, 'This server is read-only. Use GET or HEAD.');
  const [path = '', ...query] = url.split('?');
  const page = pages.get(path);
  if (!page) throw new RequestError(404, 'There is no such page; /openapi.json lists the routes.');
  return page(new URLSearchParams(query.join('?')));
}

/** Listens on loopback, and returns the URL. */
export async function startServer(project: Project, env: Env, port: number): Promise<string> {
  const pages = pagesOf(project, env);
  const server = http.createServer(async (request, response) => {
    const { type, body } = await answer(pages, request).catch((error: unknown) => {
      response.statusCode = error instanceof RequestError ? error.status : 500;
      return json({ error: describeError(error) });
    });
    const content = { 'Content-Type': `${type}; charset=utf-8`, 'Content-Length': Buffer.byteLength(body) };
    response.writeHead(response.statusCode, { ...HEADERS, ...content }).end(body);
  });
  await once(server.listen(port, ADDRESS), 'listening').catch((error: unknown) => {
    const cause = errorCode(error) === 'EADDRINUSE' ? 'is already in use' : `cannot be used (${errorCode(error)})`;
    throw new UsageError(`Port ${port} ${cause}. Choose another with --port; --port 0 picks a free one.`);
  });
  return `http://${ADDRESS}:${(server.address() as AddressInfo).port}`;
}
