import fs from 'node:fs';
import path from 'node:path';
import { liveSite } from '../../check/site.ts';
import type { CheckSpec } from '../../check/spec.ts';
import type { Language, SyntaxFault } from '../../languages/language.ts';
import { findProgram } from '../../system/process/programs.ts';
import { withScratch } from '../../system/scratch.ts';
import { shellQuote } from '../../system/shell-quote.ts';

type Toolchain = NonNullable<Language['toolchain']>;

/** Parses the files 0, 1, 2… in a folder, and prints `FILE:LINE:MESSAGE` for each fault. */
function commandFor({ flags, folderArguments }: Toolchain, program: string, dir: string): string {
  if (folderArguments) return [program, ...folderArguments, dir].map(shellQuote).join(' ');
  const parser = `${shellQuote(program)} ${flags}`;
  return `cd ${shellQuote(dir)} && for file in *; do said=$(${parser} "$file" 2>&1) || printf '%s\\n' "$file:\${said#*:}"; done`;
}

export function parseFaults(output: string): Map<number, SyntaxFault> {
  const faults = new Map<number, SyntaxFault>();
  for (const [, file, line, message = ''] of output.matchAll(/^(\d+):(?: ?(?:line )?(\d+):(?:\d+:)?)?(.*)/gm)) {
    if (!faults.has(Number(file))) faults.set(Number(file), { line: Number(line ?? 1), message: message.trim() });
  }
  return faults;
}

/** One answer for each text, from the project's own toolchain. Null when it has none that works. */
export async function toolchainFaults(
  toolchain: Toolchain,
  texts: string[],
  shell: CheckSpec,
): Promise<(SyntaxFault | null)[] | null> {
  const program = toolchain.programs.map((name) => findProgram(name, shell.toolchain.PATH)).find(Boolean);
  if (!program) return null;
  return withScratch(async (dir) => {
    for (const [index, text] of texts.entries())
      fs.writeFileSync(path.join(dir, String(index)), text.replaceAll('\r\n', '\n'));
    const chunks: Buffer[] = [];
    const spec = { ...shell, command: commandFor(toolchain, program, dir) };
    const { passed } = await liveSite({ top: shell.cwd }).run(spec, {
      isPlain: true,
      onStdout: (chunk) => chunks.push(chunk),
    });
    const faults = parseFaults(Buffer.concat(chunks).toString());
    return passed ? texts.map((_, index) => faults.get(index) ?? null) : null;
  });
}
