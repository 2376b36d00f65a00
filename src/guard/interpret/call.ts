import type { Rule } from '../rules.ts';
import { refuse } from '../verdict.ts';
import type { Scope } from './scope.ts';

/** What a command would print; undefined when that is not known. */
export type Output = string | undefined;

/** One program about to be started, with its words expanded. */
export interface Call {
  /** The first word as written. */
  file: string;
  /** Without its folder and extension. */
  program: string;
  args: string[];
  stdin: Output;
  scope: Scope;
  /** Inspects another program that this one starts. */
  start(words: string[], scope?: Scope): Output;
  /** Inspects shell text that this one runs. */
  shell(text: string, scope?: Scope): Output;
}

// biome-ignore lint/suspicious/noConfusingVoidType: most programs print nothing that matters here.
export type Handler = (call: Call) => Output | void;
/** Each key lists program names, separated by spaces. */
export type Handlers = Record<string, Handler>;

export function refuseCall(rule: Rule, call: Call): never {
  return refuse(rule, [call.program, ...call.args].join(' '), call.scope.origin);
}
