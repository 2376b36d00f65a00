import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { createCollector } from '../../output/collector.ts';
import { statOf } from '../../system/lenient-files.ts';
import { platform } from '../../system/process/platform.ts';
import { findProgram, joinPaths } from '../../system/process/programs.ts';
import { MARK_VARIABLE, superviseTree } from '../../system/process/strays.ts';
import { shellQuote } from '../../system/shell-quote.ts';
import { type Asked, failureOf, type Question, type Response } from './question.ts';

const OUTPUT_CHARS = 4_000_000;
const STDERR_CHARS = 400;
/** Quoted text and a redirect's target are matched so as to be passed over. The group is a word like a relative path. */
const WORD = /'[^']*'|"(?:\\.|[^"\\])*"|>\s*\S+|(?<![^\s;|&(<])([\w.-]+[./][\w./-]+)(?![^\s;|&)])/g;

/** The end of what a program prints, in bounded memory. Nothing that it started outlives the call. */
export async function runProgram(program: string, args: string[], question: Question): Promise<Response> {
  const { prompt, env, cwd, signal } = question;
  const mark = randomUUID();
  const options = { cwd, env: { ...env, [MARK_VARIABLE]: mark }, detached: platform.hasGroups, windowsHide: true };
  const child = spawn(program, args, options);
  const errors = createCollector({ env, maxChars: STDERR_CHARS });
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    output += text;
    if (output.length > 2 * OUTPUT_CHARS) output = output.slice(-OUTPUT_CHARS);
  });
  child.stderr.on('data', (chunk: Buffer) => errors.write(chunk, 'stderr'));
  // One that exits without reading the prompt is judged by what it printed.
  child.stdin.on('error', () => {}).end(prompt);
  const ending = await superviseTree(child, mark, signal);
  return { output, failure: failureOf(ending, errors.finish().digest), spend: null };
}

/**
 * `review.command` as a reviewer, or why it cannot be one. It starts in an empty folder, so the files of the project
 * that it names are given by their full paths. `changed` has full paths too.
 */
export function commandReviewer(command: string, project: string, changed: Set<string>): Asked | string {
  const named: string[] = [];
  const script = command.replace(WORD, (text, word: string | undefined) => {
    const file = word && path.resolve(project, word);
    if (!file || !statOf(file)?.isFile()) return text;
    named.push(file);
    return shellQuote(file);
  });
  const edited = named.find((file) => changed.has(file));
  if (edited) return `the change edits ${path.relative(project, edited)}, which review.command runs`;
  return {
    name: 'review.command',
    ask(question) {
      const shell = findProgram('sh', joinPaths('/bin', '/usr/bin', question.env.PATH)) ?? 'sh';
      return runProgram(shell, ['-c', script], question);
    },
  };
}
