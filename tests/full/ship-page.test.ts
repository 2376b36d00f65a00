import net from 'node:net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ADD, CALC, calcProject, EDITED } from '../ship/calc-project.ts';
import { until } from '../support/sandbox.ts';

const LATE_ERROR = 'setTimeout(() => null.total, 300);\n';
const OLD_ERROR = "console.error('an old complaint');\n";

const server = (port, banner) => `
const fs = require('node:fs');
require('node:http').createServer(({ url }, response) => {
  const file = url === '/' ? 'index.html' : url.slice(1);
  if (!fs.existsSync(file)) return response.writeHead(404).end();
  response.setHeader('content-type', file.endsWith('.js') ? 'text/javascript' : 'text/html');
  response.end((file.endsWith('.js') ? '${banner}' : '') + fs.readFileSync(file));
}).listen(${port}, '127.0.0.1', () => console.log('listening'));
`;

async function freePort() {
  const probe = net.createServer();
  await new Promise((resolve) => probe.listen(0, '127.0.0.1', resolve));
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  return port;
}

async function pageProject({ running, original = CALC, banner = '' }) {
  const port = await freePort();
  const health = { url: `http://127.0.0.1:${port}/`, observe: '1s', command: running ? undefined : 'node server.js' };
  const page = `<script>exports = {}</script><script src="${ADD}"></script>`;
  const box = calcProject({
    files: { [ADD]: original, 'index.html': page, 'server.js': server(port, banner) },
    ship: { health },
  });
  if (running) {
    const { child, seen } = box.start(process.execPath, ['server.js']);
    onTestFinished(() => void child.kill());
    await until(() => seen.stdout.includes('listening'));
  }
  return box;
}

describe.each([
  ["the user's running server", true],
  ['a server that the health command starts', false],
])('a page from %s', (_, running) => {
  it('fails on an error thrown later, but not on one that HEAD has', async () => {
    const box = await pageProject({ running, original: CALC + OLD_ERROR });
    box.write({ [ADD]: CALC + OLD_ERROR + LATE_ERROR });
    const { json } = box.ship(['--rollback', '.']);
    expect(json).toMatchObject({ decision: 'abort', errors: [expect.stringContaining('page error: TypeError')] });
    expect(box.read(ADD)).toBe(CALC + OLD_ERROR);
    box.cli(['restore', json.id]);
    expect(box.read(ADD)).toContain(LATE_ERROR);

    box.write({ [ADD]: EDITED + OLD_ERROR });
    expect(box.ship().json).toMatchObject({ errors: [], commit: box.head() });
  });
});

it('excuses no error when a running server builds the code that it serves', async () => {
  const box = await pageProject({ running: true, banner: '/* built */' });
  box.write({ [ADD]: CALC + LATE_ERROR });
  expect(box.ship().json.errors).toEqual([expect.stringContaining('TypeError')]);
});

it('fails when nothing serves the page', async () => {
  const box = calcProject({ ship: { health: { url: `http://127.0.0.1:${await freePort()}/` } } });
  box.write({ [ADD]: EDITED });
  expect(box.ship().json.errors).toEqual([expect.stringContaining('nothing answers')]);
});
