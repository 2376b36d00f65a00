import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { type FoundClient, launchClient } from '../../client/launch.ts';
import { textOf } from '../../hosts/event.ts';
import { HOSTS, type HostName } from '../../hosts/index.ts';
import type { ReviewerCall, ReviewerStart } from '../../hosts/reviewer.ts';
import { parseJson } from '../../project/formats/stored.ts';
import type { Env } from '../../project/paths.ts';
import { isInside, writeAtomic } from '../../system/files.ts';
import { linkStatOf, orAbsent } from '../../system/lenient-files.ts';
import { valueAt } from '../../system/parse-data.ts';
import { findProgram } from '../../system/process/programs.ts';
import { readTail } from '../../system/read-tail.ts';
import { runProgram } from './command.ts';
import { type Asked, failureOf, type Question, type Response } from './question.ts';

/** The session whose work is read. */
export interface Author {
  host: HostName;
  model?: string;
  transcript?: string;
}

const SYSTEM_PROMPT = 'You review code changes. You have no tools. Answer with the one JSON object that is asked for.';
const TRANSCRIPT_BYTES = 512 * 1024;

/** For a host whose hook is not told the model. */
function lastModelIn(transcript: string | undefined): string | undefined {
  const rows = (transcript && orAbsent(() => readTail(transcript, TRANSCRIPT_BYTES))?.split('\n')) || [];
  for (const row of rows.reverse().filter((each) => each.includes('"model"'))) {
    const fields = parseJson(row);
    const model = textOf(valueAt(fields, 'model') ?? valueAt(fields, 'message', 'model'));
    if (model && /^\w/.test(model)) return model;
  }
  return undefined;
}

/** Links each login into `scratch`. The function that it returns saves a token that the client renewed in a new file. */
function lendLogins(scratch: string, logins: ReviewerStart['logins'] = {}): () => void {
  const lent = Object.entries(logins)
    .filter(([, file]) => fs.existsSync(file))
    .map(([name, file]) => ({ link: path.join(scratch, name), file: fs.realpathSync(file) }));
  for (const { link, file } of lent) fs.symlinkSync(file, link);
  return () => {
    for (const { link, file } of lent) if (linkStatOf(link)?.isFile()) writeAtomic(file, fs.readFileSync(link));
  };
}

async function launch(found: FoundClient, start: ReviewerStart, question: Question): Promise<Response> {
  const { prompt, cwd, scratch } = question;
  for (const [name, text] of Object.entries(start.files ?? {})) writeAtomic(path.join(scratch, name), text);
  const returnLogins = lendLogins(scratch, start.logins);
  const toolCall = new AbortController();
  const { message, spend, failure, ending, stderr } = await launchClient(found, {
    ...{ prompt, cwd, args: start.args, env: start.env ?? {} },
    signal: AbortSignal.any([question.signal, toolCall.signal]),
    onEvent: ({ kind }) => kind === 'tool' && toolCall.abort(),
  }).finally(returnLogins);
  if (toolCall.signal.aborted) return { output: '', spend, failure: 'called a tool, though it should have none' };
  return { output: message, spend, failure: failure ? `failed: ${failure.message}` : failureOf(ending, stderr) };
}

/** The agent can write inside the project, so a program there is never taken for the client. */
function findClient(name: HostName, top: string, env: Env): string | null {
  const folders = (env.PATH ?? '').split(path.delimiter).filter((folder) => !isInside(top, folder));
  return findProgram(name, folders.join(path.delimiter));
}

/** The author's own client as a reviewer, or why it cannot be one. */
export function hostReviewer(
  author: Author,
  chosenModel: string | null,
  project: string,
  top: string,
  env: Env,
): Asked | string {
  const { host, transcript } = author;
  const { title, loadClient, loadReviewer, userFolder } = HOSTS[host];
  if (!loadReviewer) return `${title}'s tools cannot be turned off; set review.command`;
  const program = findClient(host, top, env);
  if (!program) return `${host} is not on PATH`;
  const model = chosenModel ?? author.model ?? lastModelIn(transcript);
  const ask = async (question: Question): Promise<Response> => {
    const { scratch } = question;
    const system = { text: SYSTEM_PROMPT, file: path.join(scratch, 'system.md') };
    writeAtomic(system.file, system.text);
    const query: ReviewerCall['query'] = async (args) => {
      const { output, failure } = await runProgram(program, args, { ...question, prompt: '' });
      if (failure) throw new Error(`"${host} ${args.join(' ')}" ${failure}`);
      return output;
    };
    const call = {
      scratch,
      system,
      model,
      transcript,
      project,
      query,
      userFolder: userFolder(env.HOME || os.homedir(), env),
    };
    const start = await (await loadReviewer())(call);
    return launch({ host, program, env, client: await loadClient() }, start, question);
  };
  return { name: model ? `${title} (${model})` : title, ask };
}
