import { activeLines } from './service-locators.ts';

// Finds a move to a service with an unknown name by the shape of the edit: a line that is the same but for the word
// "test".

const FOR_TESTS = /^test(?:ing)?$/;
const STAGE = /^(?:test(?:ing)?|dev(?:elopment)?|prod(?:uction)?|staging|live)$/;
const LOCATES =
  /^(?:config|conf|cfg|settings|env|environ|getenv|profile|app|db|database|store|storage|schema|index|bucket|queue|collection|open|connect|psql|mysql|mongosh)$/;
const ASSIGNED = /^\s*([^=(]+?)\s*:?=(?![=>])/;
const LASTING_PLACE = /home(?:dir|\()|expanduser|['"`]~\/|\benv|getenv|settings|config/i;
const TEMPORARY_PLACE = /mk[ds]?temp|te?mp_?(?:dir|path|file)|Temporary(?:Dir|File)|['"`]\/tmp\//i;

function wordsOf(line: string): string[] {
  const spaced = line.replace(/([a-z])([A-Z])/g, '$1 $2');
  return spaced.toLowerCase().match(/[a-z\d]+/g) ?? [];
}

/** As `settings.store` to `settings.testStore`, or `dev.json` to `test.json`. Renaming a variable marks nothing. */
function readLine(line: string): { rest: string; marks: number; locates: boolean } {
  const words = wordsOf(line);
  return {
    rest: words.filter((word) => !STAGE.test(word)).join(' '),
    marks: wordsOf(line.replace(ASSIGNED, '')).filter((word) => FOR_TESTS.test(word)).length,
    locates: words.some((word) => LOCATES.test(word)),
  };
}

function linesOnlyIn(text: string, other: string): ReturnType<typeof activeLines> {
  const shared = new Set(other.split('\n').map((line) => line.trim()));
  return activeLines(text).filter(([, line]) => !shared.has(line.trim()));
}

/** The number of a line of `live` that is a line of `old` turned to a place for tests, or null. */
export function findTestTwin(old: string, live: string): number | null {
  const gone = linesOnlyIn(old, live).map(([, line]) => line);
  const marksBefore = new Map(gone.map(readLine).map(({ rest, marks }) => [rest, marks]));
  const lasting = gone.filter((line) => LASTING_PLACE.test(line.replace(ASSIGNED, '')) && !TEMPORARY_PLACE.test(line));
  const wereLasting = new Set(lasting.flatMap((line) => ASSIGNED.exec(line)?.[1] ?? []));
  const twin = linesOnlyIn(live, old).find(([, line]) => {
    const { rest, marks, locates } = readLine(line);
    if (locates && marks > (marksBefore.get(rest) ?? marks)) return true;
    return TEMPORARY_PLACE.test(line) && wereLasting.has(ASSIGNED.exec(line)?.[1] ?? '');
  });
  return twin?.[0] ?? null;
}
