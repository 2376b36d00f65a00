import { diffCommits, readTexts } from '../../src/git/diff.ts';
import { tryGit } from '../../src/git/git.ts';
import { findNewSecrets } from '../../src/ship/stages/secrets.ts';
import { openWorkspace } from '../../src/ship/workspace.ts';
import { UsageError } from '../../src/system/errors.ts';
import type { Define } from '../cli/options.ts';
import { printResult, warn } from '../cli/print.ts';

function treeOf(top: string, name: string): string {
  const { ok, stdout } = tryGit(top, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{tree}`]);
  if (!ok) throw new UsageError(`${name} is no commit or tree of this repository. "git log" lists the commits.`);
  return stdout.trim();
}

export const scan: Define = (command, project) => {
  command
    .argument('[commit]', 'a commit or tree', 'HEAD')
    .option('--since <commit>', 'what to compare it with (default: its parent)')
    .action((commit: string, { since = `${commit}^`, json }: { since?: string; json?: boolean }) => {
      const { top } = openWorkspace(project, warn);
      const [to, from] = [treeOf(top, commit), treeOf(top, since)];
      const secrets = findNewSecrets(top, readTexts(top, diffCommits(top, from, to)));
      process.exitCode = secrets.length > 0 ? 1 : 0;
      printResult(json, { secrets }, secrets.join('\n') || 'No new secret was found.');
    });
};
