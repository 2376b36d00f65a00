import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';

const bundles = path.join(import.meta.dirname, 'bundles');
const packageRoot = path.dirname(import.meta.dirname);
// Only a project's own copy keeps a code cache; an installed package is never written to.
const cacheDir = path.basename(packageRoot) === 'runtime' ? path.join(packageRoot, '../cache') : null;
/** One call in this many looks whether it compiled code that the cache lacks. */
const REFRESH_ODDS = 8;

const loaded = new Map<string, unknown>();

/** V8 crashes on a damaged cache, so the file holds two copies, which cost less to compare than to checksum. */
function readCache(file: string): Buffer | undefined {
  if (!fs.existsSync(file)) return undefined;
  const both = fs.readFileSync(file);
  const first = both.subarray(0, both.length / 2);
  return first.length > 0 && first.equals(both.subarray(first.length)) ? first : undefined;
}

function saveCache(file: string, script: vm.Script, knownBytes: number): void {
  // The call may have been `uninstall`.
  if (!fs.existsSync(bundles)) return;
  const data = script.createCachedData();
  if (data.length <= knownBytes * 1.02) return;
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    // No rename is needed: a torn write fails the comparison in readCache.
    fs.writeFileSync(file, Buffer.concat([data, data]));
  } catch {
    // A full or read-only disk only costs speed.
  }
}

function load(name: string, refresh: boolean): unknown {
  if (loaded.has(name)) return loaded.get(name);
  const filename = path.join(bundles, name);
  const source = fs.readFileSync(filename, 'utf8');
  const cacheFile = cacheDir && path.join(cacheDir, `${name}-${source.slice(3, 19)}-${process.version}.v8`);
  const cachedData = cacheFile ? readCache(cacheFile) : undefined;
  const script = new vm.Script(`(function(module,exports,require,__filename,__dirname){${source}\n})`, {
    filename,
    cachedData,
  });
  const knownBytes = cachedData && !script.cachedDataRejected ? cachedData.length : 0;
  if (cacheFile && (refresh || knownBytes === 0)) process.once('exit', () => saveCache(cacheFile, script, knownBytes));

  const module = { exports: {} };
  const requireFrom = (id: string): unknown => (id.startsWith('./') ? load(id.slice(2), refresh) : require(id));
  script.runInThisContext()(module, module.exports, requireFrom, filename, bundles);
  loaded.set(name, module.exports);
  return module.exports;
}

/** Puts back the variables that the launcher kept from Node's start. */
function restoreVariables(): void {
  for (const name of ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS']) {
    const value = process.env[`REALCHECK_ASIDE_${name}`];
    delete process.env[`REALCHECK_ASIDE_${name}`];
    if (value) process.env[name] = value;
  }
}

/** Runs a bundle's `main`, through V8's code cache where there is one. */
export function startBundle(name: string, args: string[]): void {
  restoreVariables();
  process.setMaxListeners(32);
  const entry = load(`${name}.cjs`, Math.random() * REFRESH_ODDS < 1) as { main(args: string[]): void };
  entry.main(args);
}
