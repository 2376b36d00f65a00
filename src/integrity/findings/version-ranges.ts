// npm's ranges and Python's specifiers, as far as the numbers of a release go.

const COMPARATOR = /^(\^|~=?|[<>]=?|={1,3}|!=)?v?((?:\d{1,9}|[xX*])(?:\.(?:\d{1,9}|[xX*])){0,5})$/;
const RELEASE = /^\d{1,9}(?:\.\d{1,9}){0,5}$/;

/** How a version compares with a bound, in its first `length` numbers. */
function compare(version: number[], bound: number[], length: number): number {
  return Array.from({ length }, (_, at) => (version[at] ?? 0) - (bound[at] ?? 0)).find(Boolean) ?? 0;
}

function meets(version: number[], comparator: string, notation: 'npm' | 'python'): boolean {
  const [, operator = '=', written] = COMPARATOR.exec(comparator) ?? [];
  if (!written) return true;
  const bound = written
    .replace(/\.?[xX*].*/, '')
    .split('.')
    .filter(Boolean)
    .map(Number);
  // To npm, 1.2 is any 1.2.x. To Python it is 1.2.0.
  const isPrefix = notation === 'npm' || written.includes('*');
  const order = compare(version, bound, isPrefix ? bound.length : Math.max(bound.length, version.length));
  const keeps = (length: number): boolean =>
    order >= 0 && compare(version, bound, Math.min(length, bound.length)) === 0;
  const verdicts: Record<string, boolean> = {
    '^': keeps(bound.findIndex(Boolean) + 1 || bound.length),
    '~': keeps(2),
    '~=': keeps(bound.length - 1),
    '>': order > 0,
    '>=': order >= 0,
    '<': order < 0,
    '<=': order <= 0,
    '!=': order !== 0,
  };
  return verdicts[operator] ?? order === 0;
}

/** False only for a release that is plainly outside the range. A tag, a URL or a pre-release is taken to fit. */
export function mayFit(version: string, range: string, notation: 'npm' | 'python'): boolean {
  if (!RELEASE.test(version)) return true;
  const numbers = version.split('.').map(Number);
  return range.split('||').some((alternative) => {
    const closedUp = alternative
      .slice(0, 200)
      .replace(/(\S+) - (\S+)/, '>=$1 <=$2')
      .replace(/([<>=~^]) +/g, '$1');
    return closedUp.split(/[\s,]+/).every((comparator) => meets(numbers, comparator, notation));
  });
}
