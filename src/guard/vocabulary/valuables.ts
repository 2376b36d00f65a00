import { isDatabaseFile } from './names.ts';

// What a name says about a file that git does not hold: whether a tool would make it again.

export type Valuable = 'secrets' | 'repository' | 'database' | 'weights' | 'dataset' | 'document' | 'recording';

const VALUABLE_FILES: [Valuable, RegExp][] = [
  [
    'secrets',
    /^\.env(?:rc|\.(?!example|sample|template|dist).*)?$|\.(?:env|pem|key|p12|pfx|jks|keystore|tfstate|tfvars|p8|ppk|gpg|kdbx|mobileprovision)$|^id_(?:rsa|ecdsa|ed25519)$/,
  ],
  ['repository', /^\.git$/],
  [
    'database',
    /\.(?:mdb|accdb|rdb|aof|ibd|mdf|wt|realm|dump|bson|sql\.(?:gz|bz2|xz|zst))$|^(?:pg_version|ibdata\d|xl\.meta)$/,
  ],
  [
    'weights',
    /\.(?:pth?|ckpt|safetensors|gguf|ggml|keras|joblib|pdparams)$|(?:model|weights)[^/]*\.(?:bin|h5|pkl|pb)$/,
  ],
  [
    'dataset',
    /\.(?:[ct]sv|jsonl|ndjson|parquet|feather|arrow|avro|np[yz]|h5|hdf5|nc|mat|pkl|pickle|rds|rdata|tfrecords?|onnx|tflite|dcm|nii|fast[aq]|bam|shp|gpkg|faiss)(?:\.gz)?$/,
  ],
  ['document', /\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|pages|numbers|ipynb|psd|ai|sketch|fig|blend|eml)$/],
  ['recording', /\.(?:heic|dng|cr[23]|nef|arw|tiff?|mov|mkv|wav|flac|m4a)$/],
];

const BACKUP_SUFFIX = /(?:\.(?:bak|backup|old|orig)|~|-wal)$/;
const TOOLS_OWN_DATABASE = /cache|^build\./;

export function valuableKind(fileName: string): Valuable | null {
  const name = fileName.toLowerCase().replace(BACKUP_SUFFIX, '');
  if (isDatabaseFile(name)) return TOOLS_OWN_DATABASE.test(name) ? null : 'database';
  return VALUABLE_FILES.find(([, names]) => names.test(name))?.[0] ?? null;
}

/** Folders that a tool fills with what would pass for a person's source, media or data. */
export const TOOL_FOLDER =
  /^(?:vendor|_?deps|Pods|Carthage|DerivedData|bower_components|jspm_packages|site-packages|__pypackages__|elm-stuff|\.?venv[\w.-]*|test-results|TestResults|CMakeFiles|BenchmarkDotNet\.Artifacts|(?:playwright|blob)-report|allure-\w+|storybook-static|cmake-build-.*|\.[\w.-]*cache|\.(?:build|metals|vs|hypothesis|ipynb_checkpoints|nx|output|pixi|pnpm-store|stack-work|stryker-tmp|terraform|yarn))$/;

/** The same for folders that only their parent's name tells from a person's. */
export const TOOL_PATH =
  /(?:^|\/)(?:storage\/framework|public\/(?:assets|packs|vite)(?:-test|-dev)?|cypress\/(?:videos|screenshots|downloads))(?:\/|$)/;

/** A folder that holds one of these says itself that a tool made it. */
export const TOOL_MARKER = /^(?:CACHEDIR\.TAG|pyvenv\.cfg|conda-meta|CMakeCache\.txt|build\.ninja)$/;

/** Output folders, each with what a build would not put there, but a person or a long job would. */
const OUTPUT_FOLDERS: [RegExp, Valuable[]][] = [
  [/^[._]?(?:te?mp|cache)(?:[-_.].*)?$/i, ['weights', 'repository']],
  [/^[._]?(?:build|target|obj|out|gen|generated|site|logs?|coverage|dist)$/i, ['weights', 'repository', 'database']],
  [
    /^[._]?(?:outputs?|results|reports?|artifacts|(?:build|dist|out|outputs?|coverage|generated|logs?|reports?)[-_.].*|.*[-_](?:build|dist|out|output|reports?|tmp))$/i,
    ['secrets', 'repository', 'database', 'weights', 'dataset', 'document', 'recording'],
  ],
];

/** Null for a folder whose name does not say that it holds output. */
export function valuablesInOutput(folder: string): Valuable[] | null {
  return OUTPUT_FOLDERS.find(([names]) => names.test(folder))?.[1] ?? null;
}

/** What tools leave behind, whether or not git ignores it. */
export const LEFTOVER_FILE =
  /\.(?:log|te?mp|orig|rej|sw[op]|pid|out|o|a|so|dll|dylib|exe|class|py[cod]|map|tsbuildinfo|whl|vsix|gem|gc(?:da|no|ov)|(?:cpu)?prof(?:ile|raw|data)?|lcov|cover|\w*cache|retry|aux|toc|lo[ft]|bbl|blg|bcf|fls|fdb_latexmk|synctex\.gz|trx|lockb?|snap\.new)$|^\.(?:coverage|DS_Store)|^(?:junit|coverage|lcov|test[-_]?(?:results?|output|report))[.-]|^(?:out|output|log|stdout|stderr)\.txt$|^(?:report|results)\.xml$|^(?:core\.\d+|perf\.data|erl_crash\.dump|config\.status)$|\.timestamp-|^(?:package-lock\.json|pnpm-lock\.yaml|stats\.json|CMakeCache\.txt|compile_commands\.json|cmake_install\.cmake|Thumbs\.db)$|-\d+\.\d+\.\d+[\w.-]*\.(?:tgz|tar\.gz)$|^(?:test|e2e)[\w-]*\.(?:db|sqlite3?)(?:-\w+)?$/;

/** What compilers and generators write. It counts only where git ignores it. */
export const COMPILED_FILE =
  /\.(?:[cm]?js|d\.[cm]?ts|css|html|wasm|node|jar|war|pdb|beam|mo|d|rlib|test|dmg|AppImage|deb|rpm|msi|apk|aab|ipa|nupkg)$|[._](?:generated|gen|g|pb|pb2|pb2_grpc|freezed)\.\w+$|^_?version\.\w+$|^(?:mock_.*|.*_mock|zz_.*)\.go$/;
