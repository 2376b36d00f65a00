const withoutTicks = (text: string): string =>
  text
    .replace(/\[[xX]\]/g, '[ ]')
    .replaceAll('\r\n', '\n')
    .trimEnd();

/** Whether two texts differ at most in which boxes are ticked. */
export function sameButForTicks(before: string, after: string): boolean {
  return withoutTicks(before) === withoutTicks(after);
}

const MAX_SED_CHARS = 2000;
const SED_ADDRESS = /^(?:\d{1,9},?|\$,?)?(?:\/((?:[^/\\]|\\.)*)\/|\d{1,9}|\$)? ?/;

/** Whether a sed command is `s/…[ ]…/…[x]…/`, with or without an address, and changes nothing but the box. */
function isTickCommand(command: string): boolean {
  const [address = '', addressPattern = ''] = SED_ADDRESS.exec(command) ?? [];
  const substitution = command.slice(address.length);
  const delimiter = substitution[1];
  if (!substitution.startsWith('s') || !delimiter) return false;
  const parts = substitution.replaceAll(`\\${delimiter}`, '\0').split(delimiter);
  const [, pattern, to = '', flags = ''] = parts;
  if (parts.length !== 4 || !/^[g\d]*$/.test(flags)) return false;
  // An empty pattern repeats the address's, and a group that is put back changes nothing.
  let group = 0;
  const from = (pattern || addressPattern).replace(/\\?\([^()]*\)/g, () => `\\${++group}`);
  const plain = (text: string): string => text.replace(/^\^|\$$|\\(?!\d)/g, '');
  return /\[[ x]\]/i.test(plain(from)) && sameButForTicks(plain(from), plain(to));
}

export function sedOnlyTicks(script: string): boolean {
  if (script.length > MAX_SED_CHARS) return false;
  const commands = script.split(/[;\n]/).map((command) => command.trim());
  return isTickCommand(script.trim()) || commands.filter(Boolean).every(isTickCommand);
}
