const byNumbers = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });

function parts(version: string): [release: string, prerelease: string] {
  const [release = '', ...rest] = (version.split('+')[0] ?? '').split('-');
  return [release, rest.join('-')];
}

/** Negative when `a` is the older. A prerelease comes before its release. */
export function compareVersions(a: string, b: string): number {
  if (a === b) return 0;
  const [[releaseA, preA], [releaseB, preB]] = [parts(a), parts(b)];
  return byNumbers(releaseA, releaseB) || Number(preA === '') - Number(preB === '') || byNumbers(preA, preB);
}
