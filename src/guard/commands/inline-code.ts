import { UNKNOWN } from '../../shell/marks.ts';
import { type Call, refuseCall } from '../interpret/call.ts';
import { followOnce, fork, resolveIn, spend } from '../interpret/scope.ts';
import type { Effect } from '../paths/effect.ts';
import { judgePath } from '../paths/judge.ts';
import { placeOfTarget } from '../paths/places.ts';
import { destructiveSql, LIBRARY_WIPE } from '../vocabulary/statements.ts';
import { argumentsAt, type Code, pathsOf, readCode, receiverAt, stringsIn } from './code-text.ts';
import { aimsAtTestData } from './test-data.ts';

// One rough reading serves JavaScript, Python, Ruby, Perl and PHP: calls are found by name, outside strings.

const DELETES =
  /^(?:rm|rmSync|rmtree|remove_tree|rm_rf?|rm_f|remove_(?:dir|entry\w*)|removedirs|unlink|unlinkSync|rimraf|rimrafSync|removeSync|emptyDir|emptyDirSync|rmdirSync)$/;
const DELETES_WITH_OWNER =
  /(?:\b(?:os|fs|fse|Deno|File|FileUtils|file)\.(?:remove|delete)|(?:^|[^\w.])remove|"\)\.(?:remove|sync)|rimraf\.sync)$/;
const WRITES =
  /^(?:writeFile|writeFileSync|writeTextFile|createWriteStream|truncate|truncateSync|file_put_contents|write_text|write_bytes)$/;
const MOVES = /^(?:rename|renameSync|move|moveSync|mv)$/;
/** Calls that also overwrite their second argument. */
const TRANSFERS =
  /(?:\b(?:shutil|FileUtils)\.(?:copy|copy2|copyfile|cp|move|mv)|\bos\.(?:replace|rename)|copyFile(?:Sync)?|renameSync)$/;
/** Everyday names, which act on files only as a method of a file library, or in Perl and PHP. */
const NEEDS_OWNER = /^(?:truncate|rename|move|mv)$/;
const FILE_LIBRARY = /(?:\b(?:os|fs\w?|promises|shutil|Deno|File|FileUtils|file)|"\))\.\w+$/;
const RUNS =
  /^(?:system|exec|execSync|execFile|execFileSync|spawn|spawnSync|popen|Popen|run|call|check_call|check_output|shell_exec|passthru)$/;
const QUERIES = /^(?:execute|executescript|query|exec|raw)$/;
/** Names that matter only with the right owner or arguments. */
const OTHERS = /^(?:f?open|append|copy|chmod)|^(?:remove|delete|write|sync|cp|replace)$/;
const QUALIFIED_CHARS = 40;
const CALL_WORK = 10;

/** `Path("x").open("w")` */
const opensReceiver = (qualified: string): boolean => /Path\([^()]*\)\.open$/.test(qualified);

function effectOf(name: string, qualified: string, args: string[], code: Code): Effect | null {
  if (DELETES.test(name) || DELETES_WITH_OWNER.test(qualified)) return 'delete';
  if (WRITES.test(name) || /\b(?:File|IO|Bun)\.write$/.test(qualified)) return 'overwrite';
  if (/^(?:appendFile|chmod)/.test(name)) return 'append';
  if (MOVES.test(name)) return 'rename';
  if (!/^f?open(?:Sync)?$/.test(name)) return null;
  const mode = stringsIn(code, args[opensReceiver(qualified) ? 0 : 1] ?? '')[0] ?? '';
  if (/^(?:w|r\+)/.test(mode)) return 'overwrite';
  return mode.startsWith('a') ? 'append' : null;
}

function inspectStart(call: Call, words: string[], dir = '.'): void {
  // Its text is read without the language's interpolation, so a syntax error there is no finding.
  const origin = call.scope.origin ?? `the code given to ${call.program}`;
  const scope = fork(call.scope, { origin, cwd: resolveIn(call.scope, dir) });
  const [line = ''] = words;
  if (words.length === 1 || line.includes(' ')) call.shell(line, scope);
  else call.start(words, scope);
}

function inspectProcessCall(call: Call, code: Code, args: string[]): void {
  const positional = args.filter((arg) => !/^(?:\{|\w+ ?[=:])/.test(arg));
  const dir = /\bcwd ?[=:] ?([^,}]+)/.exec(args.join())?.[1];
  inspectStart(call, stringsIn(code, positional.join()), dir && (pathsOf(code, dir)[0] ?? UNKNOWN));
}

function judgeTransfer(call: Call, code: Code, [source = '', destination = '']: string[]): void {
  const [from = UNKNOWN] = pathsOf(code, source);
  for (const to of pathsOf(code, destination)) call.start(['cp', '--', from, to]);
}

/** Perl and awk name the file to write with a redirection. */
function judgeRedirections(call: Call, code: Code): void {
  const targets =
    call.program === 'perl'
      ? code.strings.flatMap((text) => /^> ?([^>&\s]+)$/.exec(text)?.[1] ?? [])
      : [...code.masked.matchAll(/\bprint[^;{}>]{0,200}> ?("\d+")/g)].flatMap(([, file = '']) => stringsIn(code, file));
  for (const file of targets) judgePath(call.scope, 'overwrite', file);
}

function refuseUnlessTestData(call: Call, code: Code): void {
  const names = code.strings.filter((text) => !text.includes(' '));
  const isTemp = (name: string): boolean =>
    /\.(?:db|sqlite3?)$/.test(name) && placeOfTarget(call.scope, name) === 'temp';
  spend(call.scope, code.strings.length);
  if (!aimsAtTestData('database', { ...call, args: names }) && !names.some(isTemp)) refuseCall('database', call);
}

function inspectLibraryCall(call: Call, code: Code, name: string, start: number): void {
  const end = start + name.length;
  const args = argumentsAt(code, end);
  const qualified = code.masked.slice(Math.max(0, end - QUALIFIED_CHARS), end);
  const [text = ''] = stringsIn(code, args.join());
  if (NEEDS_OWNER.test(name) && !FILE_LIBRARY.test(qualified) && !/^(?:perl|php)$/.test(call.program)) return;
  if (QUERIES.test(name) && destructiveSql(text).length > 0) refuseUnlessTestData(call, code);
  // `/a/.exec(text)` starts nothing.
  if ((RUNS.test(name) && !qualified.endsWith(`/.${name}`)) || qualified.endsWith('os.execute'))
    inspectProcessCall(call, code, args);
  if (TRANSFERS.test(qualified)) judgeTransfer(call, code, args);
  const effect = effectOf(name, qualified, args, code);
  if (!effect) return;
  const isMethodOfPath =
    name.startsWith('write_') ||
    opensReceiver(qualified) ||
    (name === 'unlink' && /^(?:$|missing_ok)/.test(args[0] ?? ''));
  const subject = isMethodOfPath ? receiverAt(code, start) : (args[0] ?? '');
  for (const file of pathsOf(code, subject)) judgePath(call.scope, effect, file);
}

/** Judges the file, process and database calls in code that is given on the command line. */
export function inspectCode(call: Call, text: string, operands: string[] = []): void {
  // An interpreter that the code starts would seem to read the same code from its input again.
  followOnce(call.scope, text, () => {
    const code = readCode(text, call.scope, operands);
    if (LIBRARY_WIPE.test(code.masked)) refuseUnlessTestData(call, code);
    if (/^(?:perl|g?awk)$/.test(call.program)) judgeRedirections(call, code);
    if (/^(?:perl|ruby|php)$/.test(call.program) || code.masked.includes('$"'))
      for (const line of code.backticks) inspectStart(call, [line]);
    for (const { 0: name, index } of code.masked.matchAll(/\b[A-Za-z_]\w*(?=\(| ["@$]| glob)/g)) {
      if (![DELETES, WRITES, MOVES, RUNS, QUERIES, OTHERS].some((names) => names.test(name))) continue;
      spend(call.scope, CALL_WORK);
      inspectLibraryCall(call, code, name, index);
    }
  });
}
