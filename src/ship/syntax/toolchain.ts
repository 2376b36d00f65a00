import fs from 'node:fs';
import path from 'node:path';
import { liveSite } from '../../check/site.ts';
import type { CheckSpec } from '../../check/spec.ts';
import { findProgram } from '../../system/process/programs.ts';
import { withScratch } from '../../system/scratch.ts';
import { shellQuote } from '../../system/shell-quote.ts';
import type { SyntaxFault } from './fault.ts';

// Each script parses the files 0, 1, 2… in a folder without running them, and prints `FILE:LINE:MESSAGE` for a fault.

const PYTHON_SCRIPT = `
import os, sys
for name in os.listdir(sys.argv[1]):
    try:
        compile(open(os.path.join(sys.argv[1], name), encoding="utf-8").read(), name, "exec", dont_inherit=True)
    except SyntaxError as error:
        print("%s:%s:%s" % (name, error.lineno or 1, error.msg))
    except (RecursionError, MemoryError):
        continue`;

const PROGRAMS: Record<string, string[]> = { python: ['python3', 'python'], go: ['gofmt'] };
// A bash script may switch extended globs on before it uses them, which parsing alone never gets to.
const PARSE_FLAGS: Record<string, string> = { bash: '-O extglob -n', go: '-l' };

function commandFor(language: string, program: string, dir: string): string {
  if (language === 'python')
    return [program, '-I', '-S', '-W', 'ignore', '-c', PYTHON_SCRIPT, dir].map(shellQuote).join(' ');
  const parser = `${shellQuote(program)} ${PARSE_FLAGS[language] ?? '-n'}`;
  return `cd ${shellQuote(dir)} && for file in *; do said=$(${parser} "$file" 2>&1) || printf '%s\\n' "$file:\${said#*:}"; done`;
}

export function parseFaults(output: string): Map<number, SyntaxFault> {
  const faults = new Map<number, SyntaxFault>();
  for (const [, file, line, message = ''] of output.matchAll(/^(\d+):(?: ?(?:line )?(\d+):(?:\d+:)?)?(.*)/gm)) {
    if (!faults.has(Number(file))) faults.set(Number(file), { line: Number(line ?? 1), message: message.trim() });
  }
  return faults;
}

/** One answer for each text, from the project's own Python, Go or shell. Null when it has none that works. */
export async function toolchainFaults(
  language: string,
  texts: string[],
  shell: CheckSpec,
): Promise<(SyntaxFault | null)[] | null> {
  const names = PROGRAMS[language] ?? [language];
  const program = names.map((name) => findProgram(name, shell.toolchain.PATH)).find(Boolean);
  if (!program) return null;
  return withScratch(async (dir) => {
    for (const [index, text] of texts.entries())
      fs.writeFileSync(path.join(dir, String(index)), text.replaceAll('\r\n', '\n'));
    const chunks: Buffer[] = [];
    const spec = { ...shell, command: commandFor(language, program, dir) };
    const { passed } = await liveSite({ top: shell.cwd }).run(spec, { onStdout: (chunk) => chunks.push(chunk) });
    const faults = parseFaults(Buffer.concat(chunks).toString());
    return passed ? texts.map((_, index) => faults.get(index) ?? null) : null;
  });
}
