import type { Redirection } from 'unbash';
import { FILE_TEXT, FROM_GIT, INLINE_FILE, UNKNOWN } from '../../shell/marks.ts';
import { smallText, statOf } from '../../system/lenient-files.ts';
import type { Effect } from '../paths/effect.ts';
import { judgePath } from '../paths/judge.ts';
import { namedSegments } from '../paths/places.ts';
import { refuseRestoring } from '../paths/uncommitted.ts';
import { looksGenerated } from '../vocabulary/names.ts';
import type { Output } from './call.ts';
import { expandParts, expandText } from './expand.ts';
import { isLocal, resolveIn, type Scope, spendOnText } from './scope.ts';

interface Streams {
  stdin: Output;
  /** Records what the command prints in the file that receives it, and returns what is left for a pipe. */
  deliver(output: Output): Output;
}

/** An output as text, without reading the file that it may stand for. */
export function literal(output: Output): string {
  return output === undefined || output.startsWith(FILE_TEXT) ? `${UNKNOWN}\n` : output;
}

/** The text on disk, or the user's version of it while the user's own resets are collected. */
export function storedText({ inspection: { collectedResets, context } }: Scope, file: string): string | undefined {
  return collectedResets && context.run ? context.run.usersText(file) : smallText(file);
}

/** What a file will hold when the command reads it: what the command wrote there, else what is on disk. */
export function knownText(scope: Scope, file: string): string | undefined {
  if (file.startsWith(INLINE_FILE)) return file.slice(1);
  const absolute = resolveIn(scope, file);
  const text = scope.inspection.written.get(absolute) ?? (isLocal(scope) ? storedText(scope, absolute) : undefined);
  spendOnText(scope, text ?? '');
  return text;
}

/** The text that arrives on a program's standard input. */
export function inputText(stdin: Output, scope: Scope): Output {
  return stdin?.startsWith(FILE_TEXT) ? knownText(scope, stdin.slice(1)) : stdin;
}

/** Records what a command writes to a file. */
export function noteWritten(scope: Scope, target: string, output: Output, appends = false): void {
  const { written } = scope.inspection;
  const file = resolveIn(scope, target);
  const text = output?.startsWith(FILE_TEXT) ? written.get(resolveIn(scope, output.slice(1))) : output;
  if (!appends && text?.includes(FROM_GIT) && statOf(file)) refuseRestoring(scope, target);
  written.set(file, (appends ? (written.get(file) ?? '') : '') + literal(text));
}

/** The shell empties the file first, so a command that reads the same file finds nothing in it. */
function effectOfWriting(target: string, words: string[]): Effect {
  const writesNothing = words.length < 3 && /^(?::|true|echo|echo -n|printf|cat \/dev\/null)? ?$/.test(words.join(' '));
  if (writesNothing && !looksGenerated(namedSegments(target))) return 'blank';
  return words.includes(target, 1) ? 'blank' : 'overwrite';
}

/** Judges the files that a command's redirections write, and finds its input. */
export function applyRedirects(
  redirects: readonly Redirection[],
  words: string[],
  piped: Output,
  scope: Scope,
): Streams {
  let stdin = piped;
  let sink: { target: string; appends: boolean } | null = null;
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') {
      const { parts, text } = redirect.body;
      stdin = parts ? expandParts(parts, true, scope) : text;
      continue;
    }
    const target = redirect.target ? expandText(redirect.target, scope) : '';
    if (redirect.type === 'HereString') stdin = target;
    else if (redirect.operator === '<') stdin = target.startsWith(INLINE_FILE) ? target.slice(1) : FILE_TEXT + target;
    else if (!(redirect.operator.endsWith('&') && /^\d*-?$/.test(target))) {
      const appends = redirect.operator.endsWith('>>') || redirect.operator === '<>';
      judgePath(scope, appends ? 'append' : effectOfWriting(target, words), target);
      if (!redirect.descriptor) sink = { target: resolveIn(scope, target), appends };
    }
  }
  const deliver = (output: Output): Output => {
    if (!sink) return output;
    noteWritten(scope, sink.target, output, sink.appends);
    return '';
  };
  return { stdin, deliver };
}
