import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { licenceNotices } from './licences.ts';

const root = path.resolve(import.meta.dirname, '..');
const dist = path.join(root, 'dist');

/** Each is a bundle of its own, read only by a call that reaches a module importing it. */
const LIBRARIES = [
  '@babel/parser',
  '@clack/prompts',
  'diff',
  'gray-matter',
  'jsonc-parser',
  'smol-toml',
  'yaml',
  'zx/core',
];

const bundleName = (library: string): string => `lib-${library.replace('@', '').replaceAll('/', '-')}`;

const common = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20.19',
  minify: true,
  legalComments: 'none',
  mainFields: ['module', 'main'],
  outExtension: { '.js': '.cjs' },
  supported: { 'dynamic-import': false },
  define: { 'import.meta.dirname': '__dirname' },
  external: ['playwright-core'],
  metafile: true,
  write: false,
} satisfies BuildOptions;

const forBrowser = { platform: 'browser', format: 'iife', target: 'es2022', outExtension: {} } satisfies BuildOptions;

const separateLibraries: Plugin = {
  name: 'separate-libraries',
  setup(plugin) {
    plugin.onResolve({ filter: /^[^./]/ }, ({ path: name }) =>
      LIBRARIES.includes(name) ? { path: `./${bundleName(name)}.cjs`, external: true } : undefined,
    );
  },
};

/** esbuild copies every property of a built-in module for each file that imports it. This way they share the module. */
const shareBuiltins: Plugin = {
  name: 'share-builtins',
  setup(plugin) {
    plugin.onResolve({ filter: /^node:(?:fs|os|path|vm)$/ }, ({ path: name, kind }) =>
      kind === 'import-statement' ? { path: name, namespace: 'builtin' } : undefined,
    );
    plugin.onLoad({ filter: /./, namespace: 'builtin' }, ({ path: name }) => ({
      contents: `export default process.getBuiltinModule('${name}')`,
    }));
  },
};

const hookEntries = fs
  .readdirSync(path.join(root, 'hooks'))
  .filter((file) => file.endsWith('.ts'))
  .map((file) => ({ in: `hooks/${file}`, out: `bundles/hook-${path.parse(file).name}` }));

const results = await Promise.all([
  build({
    ...common,
    outdir: dist,
    entryPoints: [...hookEntries, { in: 'scripts/support/cli.ts', out: 'bundles/cli' }],
    plugins: [separateLibraries, shareBuiltins],
  }),
  build({
    ...common,
    outdir: dist,
    entryPoints: LIBRARIES.map((name) => ({ in: name, out: `bundles/${bundleName(name)}` })),
  }),
  build({ ...common, outdir: dist, entryPoints: { 'bundles/preload': 'src/ship/stages/preload.ts' } }),
  build({
    ...common,
    outdir: dist,
    entryPoints: ['scripts/realcheck.ts', 'scripts/setup-autonomous.ts'],
    plugins: [shareBuiltins],
  }),
  build({ ...common, ...forBrowser, outdir: dist, entryPoints: { dashboard: 'src/web/client/main.ts' } }),
]);

fs.rmSync(dist, { recursive: true, force: true });
fs.mkdirSync(path.join(dist, 'bundles'), { recursive: true });
for (const { path: file, text } of results.flatMap((result) => result.outputFiles)) {
  if (text.startsWith('#!')) fs.writeFileSync(file, text, { mode: 0o755 });
  // The loader keys its code cache on this first line.
  else fs.writeFileSync(file, `// ${createHash('sha256').update(text).digest('hex').slice(0, 16)}\n${text}`);
}

const inputs = results.flatMap(({ metafile }: { metafile: Metafile }) => Object.keys(metafile.inputs));
fs.writeFileSync(path.join(dist, 'THIRD-PARTY-NOTICES.txt'), licenceNotices(root, inputs));
