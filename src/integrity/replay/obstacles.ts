import { findAll } from '../../languages/reading/code.ts';
import { addedDefinitions } from '../changes/definitions.ts';
import { missingModules, missingNames, moduleWords, wordsOf } from '../changes/name-changes.ts';
import { lintersFaulting } from '../findings/silenced-errors.ts';
import { isSettings, type Reversal } from './reversals.ts';

// The original tests may fail before they try the source at all: they lack a helper, or have the very type errors that
// the run was to fix. Such a failure is not waived. The obstacle is removed, and they are replayed again.

/** A stub among the tests must not stand in for a missing package, or for the product. */
const HELPER_NAME =
  /help|support|util|mock|fake|harness|match|assert|factor|fixture|setup|common|shared|build|conftest/i;
/** Settings that only let tests load, and the words that a settings file needs around them. */
const WIRING =
  /\b(?:pythonpath|preset|testEnvironment|environment|globals)["']? ?[:=] ?(?:\[[^\]]{0,300}\]|["'][^"'\n]{0,200}["']|[\w./ ]{1,200})/g;
const FRAME = /^(?:tool|pytest|ini_options|module|exports?|default|import|from|defineConfig|vitest|jest|config|test)$/;
const TYPE_ASSERTION = /\b(?:expectType|assertType|assert_type).*|@ts-expect-error.*\n.*/;

function replayedText({ edit, version }: Reversal): string {
  return (version === 'original' ? edit.before : version?.text) ?? '';
}

function onlyWires(reversal: Reversal): boolean {
  const otherWords = (text: string): string[] => wordsOf(text.replace(WIRING, '')).filter((word) => !FRAME.test(word));
  const rest = (text: string): string => otherWords(text).sort().join();
  const after = reversal.edit.after ?? '';
  return after.match(WIRING) !== null && rest(replayedText(reversal)) === rest(after);
}

/** Tells whether an edit only adds what a replay's output says is missing. */
function supplyDetector(log: string): (reversal: Reversal) => boolean {
  const modules = new Set(missingModules(log));
  const names = new Set(missingNames(log));
  if (modules.size + names.size === 0) return () => false;
  return (reversal) => {
    const { file, role, before } = reversal.edit;
    if (role !== 'test' && !file.endsWith('conftest.py')) return isSettings(reversal) && onlyWires(reversal);
    const defined = HELPER_NAME.test(file.split('/').slice(-2).join()) ? addedDefinitions(reversal.edit) : null;
    const isMissingModule = before === null && moduleWords(file).every((word) => modules.has(word));
    return defined !== null && (isMissingModule || defined.some((name) => names.has(name)));
  };
}

/** The original test with a line that mutes the linters that fault it. Its current version has passed them. */
function muted(reversal: Reversal, log: string): Reversal {
  const { file, version, edit } = reversal;
  if (edit.role !== 'test' || version === null) return reversal;
  const text = replayedText(reversal);
  if (findAll(text, TYPE_ASSERTION).some((found) => !edit.after?.includes(found.text))) return reversal;
  const lines = lintersFaulting(file, log).flatMap(({ mute }) => (text.split('\n').includes(mute) ? [] : `${mute}\n`));
  if (lines.length === 0) return reversal;
  return { ...reversal, version: { text: text.replace(/^(?:#!.*\n)?/, `$&${lines.join('')}`) } };
}

/** The reversals for another replay, without what kept the tests from running. Null if nothing did. */
export function withoutObstacles(reversals: Reversal[], log: string): Reversal[] | null {
  const supplies = supplyDetector(log);
  const rest = reversals.filter((reversal) => !supplies(reversal));
  // Under changed settings, the current tests may have satisfied a more lenient linter.
  const next = rest.some(isSettings) ? rest : rest.map((reversal) => muted(reversal, log));
  return reversals.every((reversal, index) => reversal === next[index]) ? null : next;
}
