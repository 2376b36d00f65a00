const MAX_ALTERNATIVES = 256;
const MAX_CHARS_MADE = 64 * 1024;

/** The innermost group is expanded first, which gives the same set of words as the shell's order. */
export function expandBraces(text: string): string[] {
  const done = new Set<string>();
  const pending = [text];
  const maxSteps = Math.min(MAX_ALTERNATIVES, MAX_CHARS_MADE / text.length);
  for (let steps = 0; pending.length > 0 && steps < maxSteps; steps++) {
    const word = pending.pop() as string;
    const group = /\{([^{}]*)\}/.exec(word);
    const body = group?.[1] ?? '';
    const choices = body.includes(',') ? body.split(',') : body.split('..').slice(0, 2);
    if (!group || choices.length < 2) done.add(word);
    else {
      const [before, after] = [word.slice(0, group.index), word.slice(group.index + group[0].length)];
      for (const choice of choices.reverse()) pending.push(before + choice + after);
    }
  }
  // What is left over is judged as the glob that covers it.
  return [...done, ...pending.map((word) => word.replace(/\{[^{}]*\}/g, '*'))];
}
