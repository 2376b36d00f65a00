import type { Options } from '../../shell/options.ts';
import { isListed } from '../../system/patterns.ts';
import type { Rule } from './reasons.ts';

type Test = (options: Options) => boolean;

interface GitRule {
  rule: Rule;
  subcommand: string;
  applies: Test;
  only?: 'check' | 'agent';
}

const always: Test = () => true;

function flag(flags: string): Test {
  return (options) => options.has(flags);
}

function action(names: string): Test {
  return ({ operands }) => isListed(names, operands[0] ?? '');
}

function forced(test: Test): Test {
  return (options) => test(options) && options.has('-f --force');
}

const forcesPush: Test = (options) =>
  !options.has('-n --dry-run') &&
  (options.has('-f --force --force-with-lease --mirror -d --delete --prune') ||
    options.operands.some((refspec) => /^[+:]./.test(refspec)));

const reversesPatch: Test = (options) => options.has('-R --reverse') && !options.has('--check --cached');

const rewindsBranch: Test = (options) => options.has('-B -C') && /[~^]/.test(options.operands.join());

const prunesAtOnce: Test = (options) => options.values('--prune').some((age) => age === 'now' || age === 'all');

const hidesByConfig: Test = ({ operands }) =>
  /^core\.(?:excludesfile|ignorestat|worktree|fsmonitor)$/i.test(operands.at(-2) ?? '') && operands.at(-1) !== 'false';

export const GIT_RULES: GitRule[] = [
  { rule: 'git-discard', subcommand: 'reset', applies: flag('--hard --merge') },
  { rule: 'git-discard', subcommand: 'checkout', applies: flag('-f --force') },
  { rule: 'git-discard', subcommand: 'switch', applies: flag('-f --force --discard-changes') },
  { rule: 'git-discard', subcommand: 'checkout-index', applies: forced((options) => !options.has('--prefix')) },
  { rule: 'git-discard', subcommand: 'read-tree', applies: (options) => options.has('--reset') && options.has('-u') },
  { rule: 'git-discard', subcommand: 'apply', applies: reversesPatch, only: 'check' },
  { rule: 'git-discard', subcommand: 'submodule', applies: forced(action('deinit update')) },

  { rule: 'git-history', subcommand: 'checkout', applies: rewindsBranch },
  { rule: 'git-history', subcommand: 'switch', applies: rewindsBranch },
  { rule: 'git-history', subcommand: 'stash', applies: action('drop clear') },
  { rule: 'git-history', subcommand: 'branch', applies: flag('-D -f --force') },
  { rule: 'git-history', subcommand: 'tag', applies: flag('-d --delete') },
  { rule: 'git-history', subcommand: 'update-ref', applies: always },
  { rule: 'git-history', subcommand: 'reflog', applies: action('expire delete drop') },
  { rule: 'git-history', subcommand: 'gc', applies: prunesAtOnce },
  { rule: 'git-history', subcommand: 'prune', applies: (options) => !options.has('-n --dry-run') },
  { rule: 'git-history', subcommand: 'filter-branch', applies: always },
  { rule: 'git-history', subcommand: 'filter-repo', applies: (options) => !options.has('--analyze --dry-run') },
  { rule: 'git-history', subcommand: 'symbolic-ref', applies: flag('-d --delete') },
  { rule: 'git-history', subcommand: 'lfs', applies: forced(action('prune')) },
  { rule: 'git-history', subcommand: 'remote', applies: action('remove rm') },

  { rule: 'git-force-push', subcommand: 'push', applies: forcesPush },

  { rule: 'stashes-hooks', subcommand: 'stash', applies: flag('-a --all'), only: 'agent' },
  {
    rule: 'hide-changes',
    subcommand: 'update-index',
    applies: flag('--assume-unchanged --skip-worktree'),
    only: 'agent',
  },
  { rule: 'hide-changes', subcommand: 'sparse-checkout', applies: action('set init'), only: 'agent' },
  { rule: 'hide-changes', subcommand: 'config', applies: hidesByConfig, only: 'agent' },
];
