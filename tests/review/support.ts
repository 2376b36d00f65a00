import { takeSnapshot } from '../../src/git/snapshot.ts';
import { changedPaths, readTree } from '../../src/git/tree.ts';
import { projectAt } from '../../src/project/paths.ts';
import { reviewChange } from '../../src/review/review-change.ts';
import { sandbox } from '../support/sandbox.ts';

export const OK = '{"verdict":"ok","reasons":[]}';
export const sendBack = (text, file = 'lib.js', line = 1) =>
  JSON.stringify({ verdict: 'send-back', reasons: [{ file, line, text }] });

/** Gives a sandbox a reviewer that keeps its prompts, and runs one shell snippet per call; the last one repeats. */
export function withReviewer(box, ...calls) {
  const cases = calls.map((call, at) => {
    const script = call.startsWith('{') ? `cat <<'END'\n${call}\nEND\n` : call;
    return `${at === calls.length - 1 ? '*' : at + 1}) ${script} ;;`;
  });
  box.write({
    '../asked/.keep': '',
    '../reviewer': `#!/bin/sh\nasked=${box.home}/asked; n=$(($(ls $asked | wc -l) + 1)); cat > $asked/$n\ncase $n in\n${cases.join('\n')}\nesac\n`,
  });
  return Object.assign(box, {
    reviewer: box.path('../reviewer'),
    prompts() {
      const prompts = [];
      while (box.exists(`../asked/${prompts.length + 1}`)) prompts.push(box.read(`../asked/${prompts.length + 1}`));
      return prompts;
    },
  });
}

/** A project with a snapshot of `files`, whose `review()` reads what has changed since. */
export function reviewable(files, ...calls) {
  const box = withReviewer(sandbox(files), ...(calls.length > 0 ? calls : [OK]));
  const snapshot = takeSnapshot(projectAt(box.dir), 'start', readTree(box.dir));
  box.review = ({ settings, ...more } = {}) =>
    reviewChange({
      ...{ snapshot, files: changedPaths(snapshot.tree, readTree(box.dir)), project: box.dir, env: box.env },
      ...{ goal: 'Mend it', tasks: [], turnedGreen: [], hints: [], author: null },
      settings: { enabled: true, model: null, command: box.reviewer, timeoutMs: 60_000, ...settings },
      ...more,
    });
  return box;
}
