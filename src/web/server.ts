import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { readPackageFile } from '../project/package.ts';
import type { Env, Project } from '../project/paths.ts';
import { describeError, errorCode, UsageError } from '../system/errors.ts';
import { orAbsent } from '../system/lenient-files.ts';
import { type Api, createApi, RequestError } from './api.ts';
import { openApiDocument } from './openapi.ts';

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

const ASSETS = new Map([
  ['/', { file: 'templates/dashboard/index.html', type: 'text/html' }],
  ['/dashboard.css', { file: 'templates/dashboard/dashboard.css', type: 'text/css' }],
  ['/icon.svg', { file: 'templates/dashboard/icon.svg', type: 'image/svg+xml' }],
  ['/dashboard.js', { file: 'dist/dashboard.js', type: 'text/javascript' }],
]);

interface Page {
  type: string;
  body: string;
}

const json = (value: unknown): Page => ({ type: 'application/json', body: JSON.stringify(value) });

const SOCKET_TABLES = ['/proc/net/tcp', '/proc/net/tcp6'];
/** The tables write an address backwards in hex, so any in 127.0.0.0/8 ends in 7F, even when mapped into IPv6. */
const onLoopback = (port = 0): string => `7F:${port.toString(16).toUpperCase().padStart(4, '0')}`;

/** Only Linux has these tables. */
function rowsOf(table: string): string[][] {
  const text = orAbsent(() => fs.readFileSync(table, 'utf8')) ?? '';
  return text.split('\n').map((line) => line.trim().split(/\s+/));
}

/** Whether the system says that the other end of a loopback connection belongs to another user. */
function isAnotherUser({ remotePort, localPort }: Socket): boolean {
  const [from, to] = [onLoopback(remotePort), onLoopback(localPort)];
  // Root counts as the owner: it can read the files anyway, and it forwards ports into containers and WSL.
  return SOCKET_TABLES.flatMap(rowsOf).some(
    ([, local, remote, , , , , uid]) =>
      local?.endsWith(from) && remote?.endsWith(to) && Number(uid) !== 0 && Number(uid) !== process.getuid?.(),
  );
}

async function answer(api: Api, { method, headers, socket, url = '/' }: http.IncomingMessage): Promise<Page> {
  if (isAnotherUser(socket)) throw new RequestError(403, 'Only the user who started this server can read it.');
  if (!LOOPBACK_HOST.test(headers.host ?? '')) throw new RequestError(403, 'Use localhost or 127.0.0.1 as the host.');
  if (method !== 'GET' && method !== 'HEAD') throw new RequestError(405, 'This server is read-only. Use GET or HEAD.');
  const [path = '', ...query] = url.split('?');
  const asset = ASSETS.get(path);
  if (asset) return { type: asset.type, body: readPackageFile(asset.file) };
  if (path === '/openapi.json') return json(openApiDocument(api));
  const route = Object.hasOwn(api, path) ? api[path] : undefined;
  if (!route) throw new RequestError(404, 'There is no such page; /openapi.json lists the routes.');
  return json(route.answer(new URLSearchParams(query.join('?'))));
}

/** Listens on loopback, and returns the URL. */
export async function startServer(project: Project, env: Env, port: number): Promise<string> {
  const api = createApi(project, env);
  const server = http.createServer(async (request, response) => {
    const { type, body } = await answer(api, request).catch((error: unknown) => {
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
