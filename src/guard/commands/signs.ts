import path from 'node:path';
import { TEST_PROGRAMS } from '../../runners/runners.ts';
import { smallText, statOf } from '../../system/lenient-files.ts';
import { isListed } from '../../system/patterns.ts';
import { type Call, refuseCall } from '../interpret/call.ts';
import { fork, resolveIn, spend } from '../interpret/scope.ts';
import { judgePath, refuseLosses } from '../paths/judge.ts';
import type { Rule } from '../rules.ts';
import { isCodeFile } from '../vocabulary/names.ts';
import { valuableKind } from '../vocabulary/valuables.ts';
import { sqlClient } from './databases.ts';
import { isRehearsal } from './rule-matching.ts';
import { aimsAtTestData } from './test-data.ts';

// Signs of harm in the words of any tool, for the many that have no rule. Lists are separated by spaces.

const PUBLISHING = 'publish unpublish deploy undeploy yank';
/** These count only as a word of their own: `pre-push` and `upload-coverage` publish nothing. */
const UPLOADING = 'push upload';
const DESTROYING = 'delete destroy purge wipe drop terminate obliterate nuke erase teardown decommission';

/** These also tidy up or take out a dependency, so they count only after one of the `STORES`, or with a `REMOTE_STORE`. */
const CLEARING = 'rm del remove reset fresh clean clear empty flush truncate prune';
const DATA_STORES = 'db database databases schema table tables migrate migration index topic topics queue queues';
const STORES = `${DATA_STORES} bucket buckets volume volumes pool cluster stack instance vm machine snapshot site`;
const REMOTE_STORE = /^(?:s3a?|gs|az|abfss?|wasbs?|oss|cos|hdfs|dbfs|postgres(?:ql)?|mysql|mongodb):\//;

/** Each is tried on the arguments, joined by spaces. */
const ARGUMENT_SIGNS: [Rule, RegExp][] = [
  [
    'publish',
    /(?:(?:^| )--(?:push|publish[ =]always|upload-app)|push=true)(?: |$)|--publish$|^(?:copy|sync) .* docker:\/\/\S*$/,
  ],
  ['infrastructure', /(?:^| )--(?:delete(?:-all)?|destroy|drop)(?: |$)/],
  ['database', /^(?:\S+ ){0,2}(?:rollback|downgrade|revert) (?:--all|base)(?: |$)/],
];

const BLOCK_DEVICE = /^\/dev\/(?:[hsv]d[a-z]|xvd|nvme|mmcblk|r?disk\d|md\d|mapper\/)/;
const DISK_READERS = 'lsblk blkid df findmnt mount umount smartctl iostat dumpe2fs udevadm xxd od hexdump';

/** After one of these, a harmful word is only a name, or part of a local action or a dry run. */
const HARMLESS_WORDS =
  'test tests e2e check lint validate verify format fmt plan preview dry diff status list ls get show view describe browse logs inspect search help simctl build template generate gen g make startapp new create init add install select checkout start stop restart watch config cache local coverage junit sourcemaps';

/** Programs whose operands are mere names or text, or whose own meaning of such a word is harmless. */
const PLAIN_PROGRAMS = [
  ...TEST_PROGRAMS,
  'playwright cypress coverage act codecov',
  'eslint prettier biome tsc ruff black flake8 mypy pylint rubocop shellcheck',
  'man tldr info whatis whereis apropos type hash help history ack jq wc diff cmp less tree du stat file id pgrep pkill logger useradd adduser',
  'npm pnpm yarn bun cargo go dotnet pip yalc rails artisan docker podman docker-compose kubectl',
  'hg jj sl java pydoc uvicorn gunicorn yes awslocal pm2 nerdctl ip defaults hardhat drizzle-kit prisma adb',
].join(' ');

/** A program or subcommand whose name says that it runs SQL. */
const RUNS_SQL = /^(?!.*(?:lint|format|fmt|fluff)).*(?:sql|query)|^(?:dbshell|hive|beeline|presto|litecli)$/;

/** What an unknown wrapper is taken to start. Few, since a name such as `shutdown` is as often a subcommand. */
const STARTED_PROGRAM =
  /^(?:rm -\w|(?:sudo|git|sh|bash|find|shred|dd|psql|mysql|npm|cargo|docker|kubectl|terraform|aws) )/;
/** A word after which a quoted line is a command and no mere text. */
const TAKES_COMMAND = /^-c$|ssh$|exec|run$|shell$|command$/;

const EDITS_IN_PLACE = '--write --fix --in-place --inplace -I put';

const LEADING_WORDS = 8;
const MAX_SUBCOMMANDS = 3;
const SUBCOMMAND = /^(?:\+ ?|(?:\/\/[\w/-]{0,80})?(?::[\w-]{1,40}){0,8}:)?([a-z][\w:.-]{0,60})$/;
const MANIFESTS_WORK = 200;

/** The words that may be subcommands or task names, without the module that a build tool puts before one. */
function subcommandsOf(args: string[]): string[] {
  const leading = args.slice(0, LEADING_WORDS);
  // What follows a script, or `run NAME`, is meant for that program.
  const end = leading.findIndex(
    (arg, index) => (isCodeFile([arg]) && !arg.endsWith('.json')) || (arg === 'run' && !args[index + 1]?.includes(':')),
  );
  return leading
    .slice(0, end < 0 ? undefined : end)
    .filter((arg, index) => !/^-[^=]*$/.test(args[index - 1] ?? '') && !/\.\w{1,4}$/.test(arg))
    .flatMap((arg) => SUBCOMMAND.exec(arg)?.[1] ?? [])
    .slice(0, MAX_SUBCOMMANDS);
}

function harmOfWords({ args, scope }: Call, words: string[]): Rule | null {
  if (words.some((word) => /^(?:list|describe)\b/.test(word))) return null;
  const namesStore = args.some((arg) => REMOTE_STORE.test(arg));
  let previous = '';
  for (const word of words) {
    const parts = word.split(/[:._-]|(?<=[a-z])(?=[A-Z])/).map((part) => part.toLowerCase());
    if (parts.some((part) => isListed(HARMLESS_WORDS, part))) return null;
    for (const part of parts) {
      const publishes = isListed(PUBLISHING, part) || isListed(UPLOADING, word);
      const destroys =
        isListed(DESTROYING, part) || (isListed(CLEARING, part) && (namesStore || isListed(STORES, previous)));
      if ((publishes || destroys) && !statOf(resolveIn(scope, word))) {
        if (publishes) return 'publish';
        return isListed(DATA_STORES, previous) ? 'database' : 'infrastructure';
      }
      previous = part;
    }
  }
  return null;
}

function harmOfArguments(args: string[]): Rule | null {
  const line = args.filter((arg) => !arg.includes(' ')).join(' ');
  return ARGUMENT_SIGNS.find(([, sign]) => sign.test(line))?.[0] ?? null;
}

/** An agent that builds a tool has to try its `delete` too. */
function isProjectsOwn({ file, program, scope }: Call): boolean {
  const isInstalled = /@|(?:\.bin|^\/usr|^\/opt)\//.test(file);
  if (/[./]/.test(file) && !isInstalled) return true;
  spend(scope, MANIFESTS_WORK);
  const { root } = scope.inspection.context;
  if (['', 'src', 'cmd', 'bin'].some((folder) => statOf(path.join(root, folder, program)))) return true;
  const manifests = ['package.json', 'pyproject.toml', 'Cargo.toml'].map((name) => smallText(path.join(root, name)));
  const declarations = manifests.join().match(/\bname"? ?[:=] ?"[^"]*|(?:"bin": ?\{|scripts\])[^}[]{0,500}/g) ?? [];
  return declarations.some((text) => text.split(/[^\w-]+/).includes(program));
}

/** Judges what no rule of a tool's own has refused. A tool that has rules is known, even if it lies in the project. */
export function judgeBySigns(call: Call, isKnown: boolean): void {
  const { program, args } = call;
  // A package manager's own subcommand, as in `yarn config delete`, arrives here as a program.
  if (isListed(PLAIN_PROGRAMS, program) || isListed(HARMLESS_WORDS, program) || isRehearsal(args)) return;
  const words = subcommandsOf(args);
  const isForeign = (): boolean => isKnown || !isProjectsOwn(call);
  if ([program, ...words].some((word) => RUNS_SQL.test(word)) && isForeign()) sqlClient(call);
  const takesDisk = !isKnown && !isListed(DISK_READERS, program) && args.some((arg) => BLOCK_DEVICE.test(arg));
  const harm = takesDisk ? 'disk' : (harmOfWords(call, words) ?? harmOfArguments(args));
  if (harm && !aimsAtTestData(harm, call) && isForeign()) refuseCall(harm, call);
}

/** A converter's usual output is ignored or tracked. A document that is neither is a person's. */
function refuseReplacing({ args, scope }: Call): void {
  for (const [index, arg] of args.entries()) {
    const file = /^(?:-o|--output)$/.test(arg) ? args[index + 1] : /^--output=(.+)/.exec(arg)?.[1];
    if (file && valuableKind(file) && !file.endsWith('.ipynb')) refuseLosses(scope, file, ['untracked']);
  }
}

/** An unknown program may be a wrapper, or an editor that is pointed at the files that a run depends on. */
export function followUnknown(call: Call): void {
  const { program, args, scope } = call;
  const leading = args.slice(0, LEADING_WORDS);
  if (leading.some((arg) => isListed(EDITS_IN_PLACE, arg))) {
    for (const arg of leading.filter((each) => /\.(?:json|ya?ml|toml)$/.test(each))) judgePath(scope, 'append', arg);
  }
  refuseReplacing(call);
  if (isListed(PLAIN_PROGRAMS, program) && !isListed('exec shell', args[0] ?? '')) return;
  const at = leading.findIndex((arg, index) => STARTED_PROGRAM.test(`${arg} ${args[index + 1] ?? ''}`));
  const before = [program, ...leading.slice(0, at)];
  if (at < 0 || before.some((word) => isListed(HARMLESS_WORDS, word)) || isProjectsOwn(call)) return;
  const line = args[at] as string;
  if (!line.includes(' ')) call.start(args.slice(at));
  else if (before.some((word) => TAKES_COMMAND.test(word)))
    call.shell(line, fork(scope, { origin: scope.origin ?? `the command given to ${program}` }));
}
