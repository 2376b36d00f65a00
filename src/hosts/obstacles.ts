import { parse } from 'jsonc-parser';
import type * as z from 'zod/mini';
import type { Env } from '../project/paths.ts';
import { readText } from '../system/files.ts';
import { valueAt } from '../system/parse-data.ts';
import { fieldsOf } from './event.ts';

export interface Problem {
  problem: string;
  fix: string;
}

/** One of realcheck's entries, as the host's settings hold it. */
export interface RegisteredHook {
  /** The host's name for the event. */
  event: string;
  /** The index of its group in the event's list, and its own in that group. */
  position: [number, number];
  command: string;
  name?: string;
  timeout?: number;
  statusMessage?: string;
}

export interface Situation {
  root: string;
  /** The main checkout, which differs from `root` in a linked worktree. */
  mainRoot: string;
  settingsFile: string;
  userFolder: string;
  env: Env;
  /** What the client will be started with, where that is known. */
  clientArgs: string[];
  hooks: RegisteredHook[];
}

/** What can keep a host from running entries that are in place. */
export interface Obstacles {
  /** Values for which the host throws the whole settings file away. */
  settingsShape: z.ZodMiniType;
  /** The checkouts whose settings the host reads; the first is where entries belong. */
  checkouts(root: string, mainRoot: string): [string, ...string[]];
  find(situation: Situation): Problem[];
}

export interface Layer {
  file: string;
  settings: Record<string, unknown>;
}

/** Whatever can be read from one of a host's own JSON files. */
export function jsonLayer(file: string): Layer {
  return { file, settings: fieldsOf(parse(readText(file) ?? '')) };
}

/** The problem, if the first of the layers that sets the dotted `key` gives it the value `off`. */
export function switchedOff(layers: Layer[], key: string, off: boolean, fix = 'Remove that setting.'): Problem[] {
  const valueIn = ({ settings }: Layer): unknown => valueAt(settings, ...key.split('.'));
  const layer = layers.find((each) => valueIn(each) !== undefined);
  return layer && valueIn(layer) === off ? [{ problem: `${key} in ${layer.file} turns the hooks off.`, fix }] : [];
}
