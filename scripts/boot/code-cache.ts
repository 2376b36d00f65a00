import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import { peek } from './peek.ts';

const packageRoot = path.dirname(import.meta.dirname);
// Only a project's own copy keeps a code cache; an installed package is never written to.
const cacheDir = path.basename(packageRoot) === 'runtime' ? path.join(packageRoot, '../cache') : null;
/** V8 compiles functions on first use, so one call in sixteen saves the cache again if it has grown. */
const refreshes = Math.random() < 1 / 16;

/** V8 crashes on a damaged cache, so the file holds two copies, which cost less to compare than to checksum. */
function readCache(file: string): Buffer | undefined {
  if (!fs.existsSync(file)) return undefined;
  const descriptor = fs.openSync(file, 'r');
  const first = Buffer.allocUnsafe(fs.fstatSync(descriptor).size >> 1);
  fs.readSync(descriptor, first);
  const isIntact = first.length > 0 && first.equals(peek(descriptor, first.length, first.length));
  fs.closeSync(descriptor);
  return isIntact ? first : undefined;
}

function saveCache(file: string, script: vm.Script, knownBytes: number): void {
  const data = script.createCachedData();
  // The runtime is gone if the call was `uninstall`.
  if (data.length <= knownBytes * 1.02 || !fs.existsSync(packageRoot)) return;
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    // No rename is needed: a torn write fails the comparison in readCache.
    fs.writeFileSync(file, Buffer.concat([data, data]));
  } catch {
    // A full or read-only disk only costs speed.
  }
}

/** Compiles `source` through V8's code cache. V8 checks only a source's length, so the cache is named by its hash. */
export function compile(source: string, hash: string, filename: string): vm.Script {
  const file = cacheDir && `${cacheDir}/${hash}-${process.version}.v8`;
  const cachedData = file ? readCache(file) : undefined;
  const script = new vm.Script(source, { filename, cachedData });
  const knownBytes = cachedData && !script.cachedDataRejected ? cachedData.length : 0;
  if (file && (refreshes || knownBytes === 0)) process.once('exit', () => saveCache(file, script, knownBytes));
  return script;
}
