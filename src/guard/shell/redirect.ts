import type { Redirection } from 'unbash';
import { knownText } from '../paths/contents.ts';
import { type Effect, judgePath } from '../paths/judge.ts';
import { namedSegments } from '../paths/places.ts';
import { looksGenerated } from '../rules/names.ts';
import type { Output } from './call.ts';
import { expandParts, expandText, type Substitute } from './expand.ts';
import { FILE_TEXT, INLINE_FILE, UNKNOWN } from './marks.ts';
import { resolveIn, type Scope } from './scope.ts';

export interface Streams {
  stdin: Output;
  /** Records what the command prints in the file that receives it, and returns what is left for a pipe. */
  deliver(output: Output): Output;
}

/** An output as text, without reading the file that it may stand for. */
export function literal(output: Output): string {
  return output === undefined || output.startsWith(FILE_TEXT) ? `${UNKNOWN}\n` : output;
}

/** The text that arrives on a program's standard input. */
export function inputText(stdin: Output, scope: Scope): Output {
  return stdin?.startsWith(FILE_TEXT) ? knownText(scope, stdin.slice(1)) : stdin;
}

/** Writing nothing, or what was read from the same file, makes sense only if the file is there already. */
function effectOfWriting(target: string, words: string[]): Effect {
  const writesNothing = words.length < 3 && /^(?::|true|echo|echo -n|printf|cat \/dev\/null)? ?$/.test(words.join(' '));
  if (writesNothing && !looksGenerated(namedSegments(target))) return 'blank';
  return words.includes(target, 1) ? 'edit' : 'overwrite';
}

/** Judges the files that a command's redirections write, and finds its input. */
export function applyRedirects(
  redirects: readonly Redirection[],
  words: string[],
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
      judgePath(scope, appends ? 'append' : effectOfWriting(target, words), target);
      if (!redirect.descriptor) sink = { file: resolveIn(scope, target), appends };
    }
  }
  const deliver = (output: Output): Output => {
    if (!sink) return output;
    const { written } = scope.inspection;
    written.set(sink.file, (sink.appends ? (written.get(sink.file) ?? '') : '') + literal(output));
    return '';
  };
  return { stdin, deliver };
}
