import { TYPED, UNKNOWN } from '../../shell/marks.ts';
import { entryFor, isListed } from '../../system/patterns.ts';
import { type Call, type Output, refuseCall } from '../interpret/call.ts';
import { fork, type Scope, spend } from '../interpret/scope.ts';
import { variable } from '../interpret/variables.ts';
import { judgePath } from '../paths/judge.ts';
import { type Pipeline, readPipelines } from './powershell-text.ts';

// A cmdlet that changes files is judged as the POSIX command that does the same. Any other word starts a program.

interface Parameters {
  /** What it acts on: its -Path, else its input, else its first operand. */
  paths: string[];
  /** The operands after those. */
  rest: string[];
  has(name: string): boolean;
  value(name: string): string[];
}

const VALUED =
  'path literalpath filepath destination newname filter include exclude value itemtype encoding erroraction ea name inputobject depth childpath argumentlist';
const PASSES_ON = 'where-object where ? sort-object sort select-object select';
const DOTNET_FILES = /^\[(?:system\.)?io\.(?:file|directory)\]::(delete|writeall\w+|move)$/i;
const REDIRECTION = /^[\d*]?>>?(?:&\d)?$/;

/** Drives are left out, so that `C:\` counts as the root. */
function asPath(word: string, scope: Scope): string {
  const posix = word.replaceAll('\\', '/').replace(/^~(?=\/|$)/, () => variable(scope, 'HOME'));
  return process.platform === 'win32' ? posix : posix.replace(/^[a-z]:(?=\/|$)\/?/i, '/');
}

function readParameters(args: string[], input: Output, scope: Scope): Parameters {
  const named = new Map<string, string[]>();
  const operands: string[][] = [];
  const items = (word: string): string[] => word.split('\n').map((item) => asPath(item, scope));
  for (let index = 0; index < args.length; index++) {
    const [, given, inline] = /^-([a-z]+)(?::(.*))?$/is.exec(args[index] as string) ?? [];
    const start = given?.toLowerCase();
    // A parameter's name may be cut short.
    const valued = start && start.length > 1 && VALUED.split(' ').find((name) => name.startsWith(start));
    if (!start) operands.push(items(args[index] as string));
    else named.set(valued || start, valued ? items(inline ?? args[++index] ?? '') : []);
  }
  const value = (name: string): string[] => named.get(name) ?? [];
  const given = ['path', 'literalpath', 'filepath'].flatMap(value);
  const paths = given.length > 0 ? given : (input?.split('\n') ?? operands.shift() ?? []);
  const has = (name: string): boolean => [...named.keys()].some((start) => name.startsWith(start));
  return { paths, rest: operands.flat(), has, value };
}

function selected({ paths, rest, has, value }: Parameters, lists: boolean): string[] {
  const patterns = [...value('filter'), ...value('include'), ...(lists ? rest : [])];
  if (patterns.length === 0 && !lists) return paths;
  const depth = has('recurse') ? '**/' : '';
  return (paths.length > 0 ? paths : ['.']).flatMap((given) => {
    if (patterns.length === 0 && /[*?]/.test(given)) return given.replace(/[^/]*$/, (name) => depth + name);
    return (patterns.length > 0 ? patterns : ['*']).map(
      (name) => `${given.replace(/\/?\*$/, '') || '.'}/${depth}${name}`,
    );
  });
}

function transfer(program: string): Cmdlet {
  return ({ paths, rest, value }, call) =>
    call.start([program, '--', ...paths, ...[...value('destination'), ...rest].slice(0, 1)]);
}

function write({ paths, has }: Parameters, { scope }: Call): Output {
  for (const file of paths) judgePath(scope, has('append') ? 'append' : 'overwrite', file);
  return '';
}

type Cmdlet = (parameters: Parameters, call: Call) => Output;

/** Their input is text to write, not paths. */
const WRITERS: Record<string, Cmdlet> = {
  'set-content sc out-file tee-object tee export-csv': write,
  'add-content ac': ({ paths }, { start }) => start(['touch', '--', ...paths]),
  'new-item ni': ({ paths, has, value }, { start }) =>
    start([has('force') && !/^d/i.test(value('itemtype').join()) ? 'tee' : 'touch', '--', ...paths]),
};

const CMDLETS: Record<string, Cmdlet> = {
  'remove-item ri rm del erase rd rmdir': (given, { start }) =>
    start([
      'rm',
      '--',
      ...[...selected(given, false), ...given.rest].filter((name) => !/^(?:env|variable|alias):/i.test(name)),
    ]),
  'clear-content clc': ({ paths }, { start }) => start(['truncate', '--', ...paths]),
  'move-item mi mv move': transfer('mv'),
  'copy-item cpi cp copy': transfer('cp'),
  'rename-item rni ren': ({ paths }, { scope }) => void paths.map((file) => judgePath(scope, 'rename', file)),
  'set-location sl cd chdir push-location pushd': ({ paths }, { start, scope }) => start(['cd', '--', ...paths], scope),
  'pop-location popd': (_, { start, scope }) => start(['popd'], scope),
  'get-childitem gci ls dir': (given) => selected(given, true).join('\n'),
  'get-item gi resolve-path': ({ paths }) => paths.join('\n'),
  'join-path': ({ paths, rest, value }) => [...paths, ...value('childpath'), ...rest].join('/'),
  'stop-computer restart-computer': (_, call) => refuseCall('system', call),
  'format-volume clear-disk remove-partition': (_, call) => refuseCall('disk', call),
  'stop-process spps': ({ value }, { start }) => void value('name').map((name) => start(['pkill', name])),
};

function expand(word: string, scope: Scope): string {
  return word.replace(new RegExp(`${UNKNOWN}\\{([^}]*)\\}`, 'g'), (_, given: string) => {
    const name = given.toUpperCase();
    if (name === 'NULL') return '/dev/null';
    if (/^(?:HOME|ENV:USERPROFILE)$/.test(name)) return variable(scope, 'HOME');
    if (name === 'PWD' || name.startsWith('ENV:')) return variable(scope, name.replace('ENV:', '')) || UNKNOWN;
    return scope.variables[`$${name}`]?.[0] ?? UNKNOWN;
  });
}

function withoutRedirections(words: string[], scope: Scope): string[] {
  return words.filter((word, index) => {
    const before = words[index - 1] ?? '';
    const isTarget = REDIRECTION.test(before) && !before.includes('&');
    if (isTarget) judgePath(scope, before.endsWith('>>') ? 'append' : 'overwrite', asPath(word, scope));
    return !isTarget && !REDIRECTION.test(word);
  });
}

function runCommand(call: Call, words: string[], input: Output): Output {
  const { scope } = call;
  const [first = '', ...args] = withoutRedirections(
    words.map((word) => expand(word, scope)),
    scope,
  );
  const name = first.toLowerCase();
  spend(scope, words.length);
  if (args.some((arg) => /^-whatif$/i.test(arg))) return undefined;
  if (isListed(PASSES_ON, name)) return input;
  if (isListed('invoke-expression iex', name)) return void inspectPowerShell(call, args[0] ?? input ?? '');
  const method = DOTNET_FILES.exec(name)?.[1];
  if (method) {
    const file = asPath(args[0]?.split('\n')[0] ?? UNKNOWN, scope);
    return void judgePath(scope, method === 'delete' ? 'delete' : method === 'move' ? 'rename' : 'overwrite', file);
  }
  if (name.endsWith('.delete')) judgePath(scope, 'delete', UNKNOWN);
  for (const table of [CMDLETS, WRITERS]) {
    const cmdlet = entryFor(table, name);
    const parameters = cmdlet && readParameters(args, table === CMDLETS ? input : undefined, scope);
    if (parameters) return cmdlet(parameters, { ...call, program: first, args });
  }
  call.start([
    asPath(first, scope),
    ...args.map((arg) => (/^[\w.:\\*-]+$/.test(arg) && arg.includes('\\') ? asPath(arg, scope) : arg)),
  ]);
  // A lone value is its own output.
  return args.length === 0 && !name.includes('-') ? asPath(first, scope) : undefined;
}

function runPipeline(call: Call, [head = [], ...tail]: Pipeline['commands']): Output {
  const target = head[1] === '=' && head[0]?.startsWith(`${UNKNOWN}{`) ? head[0].slice(2, -1) : undefined;
  let output = runCommand(call, target ? head.slice(2) : head, undefined);
  for (const words of tail) output = runCommand(call, words, output ?? UNKNOWN);
  if (target) call.scope.variables[`$${target.toUpperCase()}`.replace('$ENV:', '')] = [output ?? UNKNOWN];
  return output;
}

function inspectPowerShell(outer: Call, text: string): void {
  const scope = fork(outer.scope);
  const call: Call = { ...outer, scope, start: (words, inner = fork(scope)) => outer.start(words, inner) };
  for (const { commands, feed } of readPipelines(text)) {
    scope.variables.$_ = [(feed.length > 0 && runPipeline(call, feed)) || UNKNOWN];
    runPipeline(call, commands);
  }
}

export function powershell(call: Call): void {
  const { args, stdin } = call;
  const encoded = args.findIndex((arg) => /^-e(?:c|nc\w*)?$/i.test(arg));
  const at = args.findIndex((arg) => /^-c(?:ommand)?$/i.test(arg));
  if (encoded >= 0) inspectPowerShell(call, Buffer.from(args[encoded + 1] ?? '', 'base64').toString('utf16le'));
  else if (at >= 0) inspectPowerShell(call, args.slice(at + 1).join(' '));
  else if (stdin === TYPED && args.every((arg) => /^-no/i.test(arg))) refuseCall('typed-input', call);
}
