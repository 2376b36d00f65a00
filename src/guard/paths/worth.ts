import path from 'node:path';
import { isHostName } from '../../hosts/index.ts';
import { entriesOf } from '../../system/lenient-files.ts';
import type { Scope } from '../interpret/scope.ts';
import { isCodeFile, looksWritten } from '../vocabulary/names.ts';
import { LEFTOVER_FILE, valuableKind, valuablesInOutput } from '../vocabulary/valuables.ts';
import { segmentsInProject } from './places.ts';
import { isBuilt, isCompiled, isDerived, saysGenerated } from './tool-made.ts';
import type { Uncommitted } from './uncommitted.ts';

/** `work` is probably a person's. `valuable` says so by its own name or its folder's. */
type Worth = 'output' | 'work' | 'valuable';

/** What is called so is somebody's own, whatever type its files have. */
const PERSONAL_NAME =
  /(?:^|[-_.])(?:data|datasets?|uploads?|backups?|checkpoints?|weights|notes?|drafts?|scratch|private|personal|local|secrets?|credentials|experiments?|wip)(?:[-_.]|$)/i;

/** Weaker signs of the same, in a path that git ignores. */
const KEPT_WORD =
  /(?:^|[-_.])(?:(?:ml)?runs|wandb|raw|corpus|labels|annotations|archives?|exports?|dumps?|saves?|storage|state|volumes?|db|pgdata|media|photos|recordings|attachments|documents|keys?|keystore|wallet|vault|cookies|kube(?:config)?|certs?|tokens?|passwords?|transcripts|crawl(?:ed)?|scraped?|tfevents|todo|ideas|journal|worktrees?|vscode|idea|ssh|aws)(?:[-_.]|$)/i;

function isKeptName(name: string): boolean {
  return KEPT_WORD.test(name) || name.toLowerCase().split(/[-_.]/).some(isHostName);
}

/** A word that says how the files came about, anywhere in a name. */
const OUTPUT_WORD =
  /(?:^|[-_.])(?:build(?:dir)?|built|dist|out|gen|generated|codegen|compiled|intermediates?|installed|packages|bundles?|\w*cached?|mocks|types|mutants|tests?|te?mp|cov|coverage|reports?|screenshots|diffs?|traces?|profiles?|stubs|autosummary|apidocs?)(?:[-_.]|$)/i;

/** One machine's settings, which are ignored because they hold its passwords. */
const SETTINGS_FILE =
  /(?:^|[-_.])(?:(?:app)?settings|config|override|service-?account\w*|google-?services?|auth)[-_.]|^\.(?:\w+rc|htpasswd|pgpass|dev\.vars)$/i;

/** Prose, photographs and recordings. */
const AUTHORED_FILE = /\.(?:mdx?|rst|org|tex|jpe?g|mp[34]|avi|ogg|r|jl|lua)$/i;

/** What tools write one of, and people collect by the folder. */
const COLLECTED_FILE = /\.(?:txt|json|xml|png|gif|webp|svg|bin|dat|zip|gz)$/i;

/** Ignoring a path mostly means that a tool writes it, so it counts as a person's only on a sign of that. */
function showsPerson(file: string, folders: string[], ownNames: string[]): boolean {
  const name = path.basename(file);
  const [top = ''] = ownNames;
  const isAlone = ownNames.length === 1;
  const ownFolders = isAlone ? folders.slice(-1) : ownNames.slice(0, -1);
  if (ownFolders.some((folder) => OUTPUT_WORD.test(folder))) return false;
  if (isAlone) {
    if (SETTINGS_FILE.test(name)) return !saysGenerated(file);
    if (isCompiled(file) || OUTPUT_WORD.test(name)) return false;
    if (isKeptName(name) || folders.some((folder) => PERSONAL_NAME.test(folder))) return true;
  } else {
    const isKept = (each: string): boolean => isKeptName(each) || PERSONAL_NAME.test(each);
    // Tools keep their state in hidden folders.
    if (/^[._]/.test(top)) return isKept(top);
    // An ignored folder amid committed source or docs is generated from them.
    if (folders.slice(0, 1 - ownNames.length).some((folder) => /^(?:src|docs?)$/.test(folder))) return isKept(top);
    if (ownFolders.some(isKept) || COLLECTED_FILE.test(name)) return !saysGenerated(file);
  }
  return (AUTHORED_FILE.test(name) || looksWritten([name])) && !isCompiled(file) && !saysGenerated(file);
}

/** An editor's or sed's copy, beside the file that it was made from. */
function isSpareCopy(file: string): boolean {
  const original = path.basename(file).replace(/(?:\.bak|~)$/, '');
  return original !== path.basename(file) && entriesOf(path.dirname(file)).includes(original);
}

/** `file` lies in `entry`. */
export function worthOf(scope: Scope, file: string, entry: Uncommitted): Worth {
  const segments = segmentsInProject(scope, file);
  const name = path.basename(file);
  const folders = segments.slice(0, -1);
  const isRemade = (entry.state === 'ignored' || name.endsWith('.pdf')) && isDerived(file);
  const kind = isRemade ? null : valuableKind(name);
  if (LEFTOVER_FILE.test(name) && (!kind || kind === 'database')) return 'output';
  const keptInOutput = folders.map(valuablesInOutput).findLast(Boolean);
  if (keptInOutput) {
    if (kind && keptInOutput.includes(kind)) return 'valuable';
    // A folder such as src/reports holds source.
    const isNewSource = entry.state === 'untracked' && !valuablesInOutput(folders[0] ?? '') && isCodeFile([name]);
    return isNewSource && !isCompiled(file) && !/gen/i.test(folders.join()) ? 'work' : 'output';
  }
  if (kind) return 'valuable';
  if (isRemade || isSpareCopy(file)) return 'output';
  if (entry.state === 'unversioned' && looksWritten(segments)) return 'output';
  const ownNames = segments.slice(-1 - path.relative(entry.file, file).split(path.sep).filter(Boolean).length);
  const isPersonal = PERSONAL_NAME.test((entry.state === 'ignored' ? ownNames : folders)[0] ?? '');
  if (isPersonal) return 'valuable';
  if (entry.state !== 'ignored') return 'work';
  return showsPerson(file, folders, ownNames) && !isBuilt(scope, entry.file, file) ? 'work' : 'output';
}
