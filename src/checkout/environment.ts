import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { readPackageFile } from '../store/package.ts';
import type { Env } from '../store/project.ts';
import { type Move, moved } from './paths.ts';

/** A folder of tools that the checkout lacks is still found in the live tree. */
function moveSearchPath(move: Move, list: string): string {
  return list
    .split(path.delimiter)
    .map((folder) => (path.isAbsolute(folder) && fs.existsSync(moved(move, folder)) ? moved(move, folder) : folder))
    .join(path.delimiter);
}

/** `tops` are the names of the live tree; it is also recognised behind `~` and `$HOME`. */
export function retarget({ dir }: Move, tops: string[], command: string): string {
  const home = os.homedir();
  const spellings = tops.flatMap((top) =>
    top.startsWith(home + path.sep)
      ? [top, ...['~', '$HOME', '${HOME}'].map((name) => name + top.slice(home.length))]
      : top,
  );
  const names = spellings.map((name) => name.replace(/[^\w/]/g, '\\$&')).join('|');
  return command.replace(new RegExp(`(?<![\\w./-])(?:${names})(?![\\w.-])`, 'g'), () => dir);
}

/** Python runs this at start-up in any environment, and it turns editable installs towards the checkout. */
function writePythonHook(move: Move, base: string): string {
  const folder = path.join(base, 'python');
  fs.mkdirSync(folder);
  // The template is installed in the user's project, where flake8 would lint a `.py`.
  fs.writeFileSync(path.join(folder, 'sitecustomize.py'), readPackageFile('templates/python/sitecustomize.py.txt'));
  fs.writeFileSync(path.join(folder, 'move.txt'), `${move.top}\0${move.dir}`);
  return folder;
}

/** The variables that keep a command in the checkout from reading the live tree's code or writing to its tools. */
export function checkoutEnv(move: Move, base: string, toolchain: Env): Record<string, string> {
  const env: Record<string, string> = {
    // The project's own entries are moved by the hook.
    PYTHONPATH: [writePythonHook(move, base), toolchain.PYTHONPATH].filter(Boolean).join(path.delimiter),
    // Python would take a file replaced within the second by one of the same size for the one it compiled.
    PYTHONDONTWRITEBYTECODE: '1',
  };
  if (toolchain.PATH) env.PATH = moveSearchPath(move, toolchain.PATH);
  if (toolchain.CARGO_TARGET_DIR || fs.existsSync(path.join(move.dir, 'Cargo.toml'))) {
    env.CARGO_TARGET_DIR = path.join(move.dir, 'target');
  }
  return env;
}
