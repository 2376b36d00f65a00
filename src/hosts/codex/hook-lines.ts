/** Codex keeps the hooks feature, and its trust in each hook and project, in TOML. */
export function hookLines(toml: string): string {
  let table = '';
  return toml
    .split('\n')
    .flatMap((raw) => {
      const line = raw.trim();
      if (line.startsWith('[')) table = line;
      const matters = /^[^#[]/.test(line) && /hooks|trust/.test(table + line.split('=')[0]);
      return matters || /^features\b.*hooks/.test(line) ? [`${table} ${line}`] : [];
    })
    .sort()
    .join('\n');
}
