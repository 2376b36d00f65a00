import fs from 'node:fs';
import path from 'node:path';
import { borp } from './borp.ts';
import { coverageTool } from './coverage-tools.ts';
import { jest } from './jest.ts';
import { mocha } from './mocha.ts';
import { attemptFolder, removePreload } from './node-options.ts';
import { watchForNodeTest } from './node-test.ts';
import { load } from './patch.ts';
import type { Program } from './program.ts';
import { startRecording } from './recording.ts';
import { turbo } from './turbo.ts';
import { vitest } from './vitest.ts';

// Loaded through NODE_OPTIONS into every Node process of a check, down to the first that is a runner.

const PROGRAMS = [vitest, jest, mocha, borp, coverageTool, turbo];

async function attach(folder: string, { runner, attach }: Program, packageFolder: string): Promise<void> {
  try {
    const major = Number.parseInt(load(path.join(packageFolder, 'package.json')).version, 10);
    if (runner && !(major >= runner.oldestMajor && major <= runner.newestMajor)) throw new Error('Unknown version');
    await attach(folder, packageFolder);
  } catch {
    if (!runner) return;
    removePreload(process.env);
    startRecording(folder, runner.name, false);
  }
}

async function preload(): Promise<void> {
  const folder = attemptFolder(process.env);
  if (!folder) return;
  const [, started = ''] = process.argv;
  const entry = fs.existsSync(started) ? fs.realpathSync(started).split(path.sep).join('/') : '';
  for (const program of PROGRAMS) {
    const packageFolder = program.entry.exec(entry)?.[1];
    if (packageFolder) return attach(folder, program, packageFolder);
  }
  watchForNodeTest(folder);
}

// After a fault the program runs as it would have, and its exit code stands.
preload().catch(() => {});
