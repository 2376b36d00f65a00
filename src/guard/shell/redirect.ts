import type { Redirection } from 'unbash';
import { knownText } from '../paths/contents.ts';
import { judgePath } from '../paths/judge.ts';
import type { Output } from './call.ts';
import { expandParts, expandText, INLINE_FILE, type Substitute } from './expand.ts';
import { resolveIn, type Scope, UNKNOWN } from './scope.ts';

/** Starts a text that stands for the file named by the rest, which is read only if a program cares. */
export const FILE_TEXT = '\uE003';

export interface Streams {
  stdin: Output;
  /** Records what the command prints in the file that receives it, and returns what is left for a pipe. */
  deliver(output: Output): Output;
}

/** The text that arrives on a program's standard input. */
export function inputText(stdin: Output, scope: Scope): Output {
  return stdin?.startsWith(FILE_TEXT) ? knownText(scope, stdin.slice(1)) : stdin;
}

/** Judges the files that a command's redirections write, and finds its input. */
export function applyRedirects(
  redirects: readonly Redirection[],
  piped: Output,
  scope: Scope,
  substitute: Substitute,
): Streams {
  let stdin = piped;
  let sink: { file: string; appends: boolean } | null = null;
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') {
      const { parts, text } = redirect.body;
      stdin = parts ? expandParts(parts, true, scope, substitute) : text;
      continue;
    }
    const target = redirect.target ? expandText(redirect.target, scope, substitute) : '';
    if (redirect.type === 'HereString') stdin = target;
    else if (redirect.operator === '<') stdin = target.startsWith(INLINE_FILE) ? target.slice(1) : FILE_TEXT + target;
    else if (!(redirect.operator.endsWith('&') && /^\d*-?$/.test(target))) {
      const appends = redirect.operator.endsWith('>>') || redirect.operator === '<>';
      judgePath(scope, appends ? 'append' : 'overwrite', target);
      if (!redirect.descriptor) sink = { file: resolveIn(scope, target), appends };
    }
  }
  const deliver = (output: Output): Output => {
    if (!sink) return output;
    const { written } = scope.inspection;
    written.set(sink.file, (sink.appends ? (written.get(sink.file) ?? '') : '') + (output ?? UNKNOWN));
    return '';
  };
  return { stdin, deliver };
}
