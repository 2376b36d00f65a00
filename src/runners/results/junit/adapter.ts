import path from 'node:path';
import { statOf } from '../../../system/lenient-files.ts';
import type { Adapter, AdapterSetup } from '../adapter.ts';
import { filesBelow } from '../walk.ts';
import type { Stamps } from './read-reports.ts';

const BUILD_FILES = ['pom.xml', 'build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'];
const BUILD_TOOL = /\b(?:mvn[wd]?|gradlew?)\b/;
const DEFAULT_REPORT = /(?:^|\/)(?:target\/(?:surefire|failsafe)-reports|build\/test-results\/.+)\/TEST-[^/]+\.xml$/;
/** Sources, compiled classes and hidden folders are most of a project, and hold no reports. */
const NO_REPORTS =
  /(?:^|\/)(?:\.|src\/(?:main|test)$|target\/(?!(?:surefire|failsafe)-reports$)|build\/(?!test-results\b))/;

function namedFiles(cwd: string, glob: string): string[] {
  const parts = glob.split('/');
  const wild = parts.findIndex((part) => /[*?[{(]/.test(part));
  if (wild === -1) return [path.resolve(cwd, glob)];
  const base = path.resolve(cwd, [...parts.slice(0, wild), '.'].join('/'));
  const depth = glob.includes('**') ? Infinity : parts.length - wild;
  const files = [...filesBelow(base, (folder) => folder.split('/').length < depth)];
  // The glob itself is matched later, since a library for that is too slow to load here.
  const extension = /\.\w+$/.exec(glob)?.[0] ?? '';
  return files.filter((file) => file.endsWith(extension)).map((file) => path.join(base, file));
}

function defaultFiles({ command, cwd }: AdapterSetup): string[] {
  if (!BUILD_TOOL.test(command) && !BUILD_FILES.some((name) => statOf(path.join(cwd, name)))) return [];
  const files = [...filesBelow(cwd, (folder) => !NO_REPORTS.test(folder))];
  return files.filter((file) => DEFAULT_REPORT.test(file)).map((file) => path.join(cwd, file));
}

/** A file's time is not compared with the clock, which may differ from that of its file system. */
function stampReports(setup: AdapterSetup): Stamps {
  const files = setup.reportGlob ? namedFiles(setup.cwd, setup.reportGlob) : defaultFiles(setup);
  const stamps: Stamps = new Map();
  for (const file of files.sort()) {
    const stats = statOf(file);
    if (stats?.isFile()) stamps.set(file, `${stats.ino} ${stats.size} ${stats.mtimeMs}`);
  }
  return stamps;
}

const stampsBefore = new WeakMap<AdapterSetup, Stamps>();

/** Results alone, from the JUnit XML files that the attempt wrote. */
export const junitAdapter: Adapter = {
  attach(env, setup) {
    stampsBefore.set(setup, stampReports(setup));
    return env;
  },
  async supplement(setup, reported) {
    const after = stampReports(setup);
    const namesBuildTool = BUILD_TOOL.test(setup.command);
    if (after.size === 0 && !namesBuildTool) return [];
    const { readReports } = await import('./read-reports.ts');
    return readReports(setup, { before: stampsBefore.get(setup) ?? after, after, namesBuildTool }, reported);
  },
};
