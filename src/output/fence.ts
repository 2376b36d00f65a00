/** Puts untrusted text in a Markdown fence that it cannot close. Only real lessons may carry the `[learned]` tag. */
export function fenceAsData(text: string): string {
  const longestRun = (text.match(/`{3,}/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}text\n${text.replace(/\[(learned)\]/gi, '($1)')}\n${fence}`;
}
