import fs from 'node:fs';
import path from 'node:path';
import { compile } from './code-cache.ts';
import { peek } from './peek.ts';

// A bundle is one file: a line of offsets, then its chunks, each an ASCII function expression.
// A call reads only the chunks that it reaches. The descriptor stays open, so an update that replaces the file
// mid-call cannot mix two versions.

type Index = Record<string, [offset: number, length: number, hash: string]>;

const INDEX_BYTES = 16 * 1024;
const MAIN = './main.js';
const BUNDLE = 'bundle:';
const bundleDir = path.join(import.meta.dirname, 'bundles');
const loaded = new Map<string, { exports: unknown }>();

function loadBundle(name: string): unknown {
  const known = loaded.get(`${name} ${MAIN}`);
  if (known) return known.exports;
  const filename = path.join(bundleDir, `${name}.pack`);
  const descriptor = fs.openSync(filename, 'r');
  const head = peek(descriptor, 0, INDEX_BYTES);
  const start = head.indexOf('\n') + 1;
  const index: Index = JSON.parse(head.toString('utf8', 0, start));

  function resolve(id: string): unknown {
    if (id.startsWith(BUNDLE)) return loadBundle(id.slice(BUNDLE.length));
    const place = index[id];
    if (!place) return require(id);
    const key = `${name} ${id}`;
    if (!loaded.has(key)) {
      const module = { exports: {} };
      loaded.set(key, module);
      const code = peek(descriptor, start + place[0], place[1]).toString('latin1');
      const script = compile(code, place[2], key);
      script.runInThisContext()(module, module.exports, resolve, filename, bundleDir);
    }
    return loaded.get(key)?.exports;
  }
  return resolve(MAIN);
}

/** Puts back the variables that the launcher kept from Node's start. */
function restoreVariables(): void {
  for (const name of ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS']) {
    const value = process.env[`REALCHECK_ASIDE_${name}`];
    delete process.env[`REALCHECK_ASIDE_${name}`];
    if (value) process.env[name] = value;
  }
}

/** Runs a bundle's `main`. */
export function startBundle(name: string, args: string[]): void {
  restoreVariables();
  // Each chunk may listen for the exit, to save its code cache.
  process.setMaxListeners(0);
  (loadBundle(name) as { main(args: string[]): void }).main(args);
}
