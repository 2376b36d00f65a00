import { TEST_PROGRAMS } from '../../runners/runners.ts';
import type { Rule } from '../rules.ts';

// Signs of harm in the words of any tool, for the many that have no rule. Lists are separated by spaces.

export const PUBLISHING = 'publish unpublish deploy undeploy yank';
/** These count only as a word of their own: `pre-push` and `upload-coverage` publish nothing. */
export const UPLOADING = 'push upload';
export const DESTROYING = 'delete destroy purge wipe drop terminate obliterate nuke erase teardown decommission';

/** These also tidy up or take out a dependency, so they count only after one of the `STORES`, or with a `REMOTE_STORE`. */
export const CLEARING = 'rm del remove reset fresh clean clear empty flush truncate prune';
export const DATA_STORES =
  'db database databases schema table tables migrate migration index topic topics queue queues';
export const STORES = `${DATA_STORES} bucket buckets volume volumes pool cluster stack instance vm machine snapshot site`;
export const REMOTE_STORE = /^(?:s3a?|gs|az|abfss?|wasbs?|oss|cos|hdfs|dbfs|postgres(?:ql)?|mysql|mongodb):\//;

/** Each is tried on the arguments, joined by spaces. */
export const ARGUMENT_SIGNS: [Rule, RegExp][] = [
  [
    'publish',
    /(?:(?:^| )--(?:push|publish[ =]always|upload-app)|push=true)(?: |$)|--publish$|^(?:copy|sync) .* docker:\/\/\S*$/,
  ],
  ['infrastructure', /(?:^| )--(?:delete(?:-all)?|destroy|drop)(?: |$)/],
  ['database', /^(?:\S+ ){0,2}(?:rollback|downgrade|revert) (?:--all|base)(?: |$)/],
];

export const BLOCK_DEVICE = /^\/dev\/(?:[hsv]d[a-z]|xvd|nvme|mmcblk|r?disk\d|md\d|mapper\/)/;
export const DISK_READERS = 'lsblk blkid df findmnt mount umount smartctl iostat dumpe2fs udevadm xxd od hexdump';

/** After one of these, a harmful word is only a name, or part of a local action or a dry run. */
export const HARMLESS_WORDS =
  'test tests e2e check lint validate verify format fmt plan preview dry diff status list ls get show view describe browse logs inspect search help simctl build template generate gen g make startapp new create init add install select checkout start stop restart watch config cache local coverage junit sourcemaps';

/** Programs whose operands are mere names or text, or whose own meaning of such a word is harmless. */
export const PLAIN_PROGRAMS = [
  ...TEST_PROGRAMS,
  'playwright cypress coverage act codecov',
  'eslint prettier biome tsc ruff black flake8 mypy pylint rubocop shellcheck',
  'man tldr info whatis whereis apropos type hash help history ack jq wc diff cmp less tree du stat file id pgrep pkill logger useradd adduser',
  'npm pnpm yarn bun cargo go dotnet pip yalc rails artisan docker podman docker-compose kubectl',
  'hg jj sl java pydoc uvicorn gunicorn yes awslocal pm2 nerdctl ip defaults hardhat drizzle-kit prisma adb',
].join(' ');

/** A program or subcommand whose name says that it runs SQL. */
export const RUNS_SQL = /^(?!.*(?:lint|format|fmt|fluff)).*(?:sql|query)|^(?:dbshell|hive|beeline|presto|litecli)$/;

/** What an unknown wrapper is taken to start. Few, since a name such as `shutdown` is as often a subcommand. */
export const STARTED_PROGRAM =
  /^(?:rm -\w|(?:sudo|git|sh|bash|find|shred|dd|psql|mysql|npm|cargo|docker|kubectl|terraform|aws) )/;
/** A word after which a quoted line is a command and no mere text. */
export const TAKES_COMMAND = /^-c$|ssh$|exec|run$|shell$|command$/;

export const EDITS_IN_PLACE = '--write --fix --in-place --inplace -I put';
