import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { type BuildOptions, build, type OutputChunk, type Plugin } from 'rolldown';
import { licenceNotices } from './licences.ts';

const root = path.resolve(import.meta.dirname, '..');
const dist = path.join(root, 'dist');

/** Each is a bundle of its own, shared by the entries that reach it. */
const LIBRARIES = [
  '@babel/parser',
  '@clack/prompts',
  'diff',
  'fast-xml-parser',
  'gray-matter',
  'jsonc-parser',
  'smol-toml',
  'yaml',
  'zx/core',
];
const bundleName = (library: string): string => `lib-${library.replace('@', '').replaceAll('/', '-')}`;

/** A default import of a built-in module copies its every property, once per chunk. This way chunks share the module. */
const shareBuiltins: Plugin = {
  name: 'share-builtins',
  resolveId: {
    filter: { id: /^node:(?:fs|path|vm)$/ },
    handler: (id, importer) => (importer?.endsWith('.ts') ? `\0${id}` : null),
  },
  load: { filter: { id: /^\0node:/ }, handler: (id) => `export default process.getBuiltinModule('${id.slice(1)}')` },
};

/** These take milliseconds to load, and most hook calls use none, so each is loaded when it is first used. */
const deferBuiltins: Plugin = {
  name: 'defer-builtins',
  resolveId: {
    filter: { id: /^node:(?:child_process|crypto|os)$/ },
    handler: (id, importer) => (importer?.endsWith('.ts') ? `\0deferred:${id}` : null),
  },
  load: {
    filter: { id: /^\0deferred:/ },
    handler(id) {
      const name = id.slice('\0deferred:'.length);
      const load = `process.getBuiltinModule('${name}')`;
      const keys = Object.keys(process.getBuiltinModule(name) ?? {});
      const functions = keys.map((key) => `export const ${key} = (...args) => ${load}.${key}(...args);`);
      return [...functions, `export default new Proxy({}, { get: (_, key) => ${load}[key] });`].join('\n');
    },
  },
};

const bundledFiles: string[] = [];

async function compile(input: string, options: BuildOptions = {}): Promise<OutputChunk[]> {
  const { output } = await build({
    cwd: root,
    input,
    platform: 'node',
    resolve: { mainFields: ['module', 'main'] },
    transform: { target: 'node20.19', define: { 'import.meta.dirname': '__dirname' } },
    checks: { eval: false, ineffectiveDynamicImport: false, mixedExports: false },
    // js-yaml, inside gray-matter, asks for esprima only to evaluate code in YAML.
    external: ['esprima'],
    plugins: [shareBuiltins, deferBuiltins],
    write: false,
    ...options,
    output: {
      format: 'cjs',
      minify: true,
      comments: false,
      dynamicImportInCjs: false,
      entryFileNames: 'main.js',
      chunkFileNames: '[name].js',
      ...options.output,
    },
  });
  const chunks = output.filter((file) => file.type === 'chunk');
  bundledFiles.push(...chunks.flatMap((chunk) => chunk.moduleIds));
  return chunks;
}

/** V8 holds a source with any character beyond Latin-1 at two bytes each, and is slow to decode it. */
function toAscii(code: string): string {
  return code.replace(/[^\0-\x7f]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** One file for an entry and its chunks, behind the line of offsets that `scripts/boot/loader.ts` reads. */
function pack(chunks: OutputChunk[]): string {
  const index: Record<string, [number, number, string]> = {};
  let offset = 0;
  const texts = chunks.map(({ code }) => `(function(module,exports,require,__filename,__dirname){${toAscii(code)}\n})`);
  for (const [at, code] of texts.entries()) {
    const fileName = chunks[at]?.fileName;
    const length = Buffer.byteLength(code);
    index[`./${fileName}`] = [offset, length, createHash('sha256').update(code).digest('hex').slice(0, 16)];
    offset += length + 1;
  }
  return [JSON.stringify(index), ...texts].join('\n');
}

/** As chunks of their own these would cost more to find than to load. */
const TINY_AND_SHARED = /src\/(?:git\/git|system\/shell-quote)\.ts$/;

const withSharedLibraries: BuildOptions = {
  preserveEntrySignatures: 'allow-extension',
  external: [...LIBRARIES, 'playwright-core'],
  output: {
    // What every call of an entry needs is one chunk; the rest follows its `import()` calls.
    codeSplitting: {
      groups: [
        { name: 'initial', tags: ['$initial'] },
        { name: 'initial', test: TINY_AND_SHARED },
      ],
    },
    paths: Object.fromEntries(LIBRARIES.map((name) => [name, `bundle:${bundleName(name)}`])),
  },
};

const bundle = async (input: string, options?: BuildOptions): Promise<string> => pack(await compile(input, options));
const script = async (input: string, options?: BuildOptions): Promise<string> =>
  (await compile(input, options))[0]?.code ?? '';

/** A preload runs in the project's own Node, which may be older than ours. */
const FOR_PROJECTS_NODE: BuildOptions = {
  plugins: [],
  transform: { target: 'node14' },
  output: { dynamicImportInCjs: true },
};

const outputs: Record<string, Promise<string>> = {
  'realcheck.cjs': script('scripts/realcheck.ts'),
  'setup-autonomous.cjs': script('scripts/setup-autonomous.ts'),
  'dashboard.js': script('src/web/client/main.ts', { platform: 'browser', output: { format: 'iife' } }),
  'bundles/preload.cjs': script('src/check/errors/preload.ts', FOR_PROJECTS_NODE),
  'bundles/test-adapters.cjs': script('src/runners/results/javascript/preload.ts', FOR_PROJECTS_NODE),
  'bundles/shim.cjs': script('src/runners/results/shim/main.ts'),
  'bundles/cli.pack': bundle('scripts/cli/main.ts', withSharedLibraries),
};
for (const file of fs.readdirSync(path.join(root, 'hooks')).filter((name) => name.endsWith('.ts'))) {
  outputs[`bundles/hook-${path.parse(file).name}.pack`] = bundle(`hooks/${file}`, withSharedLibraries);
}
for (const library of LIBRARIES) outputs[`bundles/${bundleName(library)}.pack`] = bundle(library);

await Promise.all(Object.values(outputs));
fs.rmSync(dist, { recursive: true, force: true });
fs.mkdirSync(path.join(dist, 'bundles'), { recursive: true });
for (const [name, output] of Object.entries(outputs)) {
  const text = await output;
  fs.writeFileSync(path.join(dist, name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
}
fs.writeFileSync(
  path.join(dist, 'THIRD-PARTY-NOTICES.txt'),
  licenceNotices(
    root,
    bundledFiles.filter((file) => path.isAbsolute(file)),
  ),
);
