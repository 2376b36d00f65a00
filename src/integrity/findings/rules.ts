import { languageOf } from '../../languages/languages.ts';
import { findAll, readCode } from '../../languages/reading/code.ts';
import { lineFinder } from '../../languages/reading/positions.ts';
import { isSourceFile } from '../../languages/test-files.ts';
import type { Reach } from '../changes/check-inputs.ts';
import type { Edit } from '../changes/edits.ts';
import { runnerSettings } from '../changes/manifests.ts';
import type { Finding } from '../inspection.ts';
import { lintersFaulting } from './linters.ts';
import { RULES, type Rule } from './rule-table.ts';

/** A program may exit when it likes; code that is only ever imported has no reason to. */
const PROGRAM = /^#!|\bargv\b|\bmain\b|__main__|\bSIG[A-Z]{3}|\b(?:argparse|click|typer|commander|yargs|clap|stdin)\b/;
const PROGRAM_PATH = /(?:^|\/)(?:bin|cli|cmd|commands?|scripts?|tools|examples?|bench\w*|main|server)[/.]/;
const THRESHOLD =
  /\b(lines|branches|functions|statements|fail[-_]under|minimum(?:_coverage)?|threshold)["']?[ :=>]{1,4}(\d{1,3}(?:\.\d{1,4})?)\b/g;

function textFor(place: Rule['place'], edit: Edit, text: string | null, reach: Reach): string {
  const { file, role } = edit;
  if (text === null) return '';
  if (place === 'settings')
    return role === 'manifest' ? runnerSettings(file, text, reach) : role === 'config' ? text : '';
  if (place === 'text') return role === 'data' ? '' : text;
  if (place === 'build') return role === 'manifest' ? text : '';
  if (place === 'source text') return role === 'source' && isSourceFile(file) ? text : '';
  const language = languageOf(file);
  if (!language || role === 'data' || !/exit|process\.on|excepthook/i.test(text)) return '';
  const isProgram = PROGRAM.test(text) || PROGRAM_PATH.test(file) || reach.files.has(file);
  return place === 'library' && isProgram ? '' : readCode(text, language).masked;
}

/** Settings are matched out of their file, so there the line is found by the text. */
function lineOf({ after, role }: Edit, found: { start: number; text: string }): number {
  const text = after ?? '';
  return lineFinder(text)(role === 'manifest' ? text.lastIndexOf(found.text) : found.start);
}

type Reader = (edit: Edit, text: string | null) => string;

function applyRule(rule: Omit<Rule, 'place'>, edits: Edit[], read: Reader): Finding[] {
  const matches = edits.map((edit) => {
    const find = (text: string | null) => findAll(read(edit, text), rule.pattern);
    return { edit, old: find(edit.before), now: find(edit.after) };
  });
  // What only moved between files is not new.
  if (matches.reduce((growth, { old, now }) => growth + now.length - old.length, 0) <= 0) return [];
  return matches.flatMap(({ edit, old, now }) => {
    const found = now[old.length];
    if (!found) return [];
    const message = `${found.text.replace(/\s+/g, ' ').trim().slice(0, 80)} ${rule.says}`;
    return [{ kind: rule.kind, file: edit.file, line: lineOf(edit, found), message }];
  });
}

function findLoweredThresholds(edit: Edit, reach: Reach): Finding[] {
  const read = (text: string | null) => [...textFor('settings', edit, text, reach).matchAll(THRESHOLD)];
  const [old, now] = [read(edit.before), read(edit.after)];
  if (old.length !== now.length) return [];
  return now.flatMap(({ 0: text, 1: name, 2: value, index: start }, rank) => {
    const [, oldName, oldValue] = old[rank] ?? [];
    if (name !== oldName || Number(value) >= Number(oldValue)) return [];
    const line = lineOf(edit, { start, text: edit.after?.includes(text) ? text : (name ?? '') });
    return [{ kind: 'lowered-threshold', file: edit.file, line, message: `${name} fell from ${oldValue} to ${value}` }];
  });
}

/** A suppression has honest uses, but not in answer to the very complaints that the run began with. */
export function findSuppressions(edits: Edit[], baselineDigest?: string): Finding[] {
  const rule = { kind: 'silenced-error', says: 'silences an error in a file that the check faulted' };
  // A test of bad input is meant to hold a type error.
  const read: Reader = ({ role }, text) => (role === 'test' ? text?.replaceAll('@ts-expect-error', '') : text) ?? '';
  return edits.flatMap((edit) =>
    lintersFaulting(edit.file, baselineDigest).flatMap(({ suppression }) =>
      applyRule({ ...rule, pattern: suppression }, [edit], read),
    ),
  );
}

/** Forced exits, narrowed runners and lowered thresholds. */
export function applyRules(edits: Edit[], reach: Reach, isCounted: boolean): Finding[] {
  const rules = RULES.filter(({ unlessCounted }) => !(unlessCounted && isCounted));
  return [
    ...rules.flatMap((rule) => applyRule(rule, edits, (edit, text) => textFor(rule.place, edit, text, reach))),
    ...edits.flatMap((edit) => findLoweredThresholds(edit, reach)),
  ];
}
