/** One command a line, taken as written; `⏎` is a line break within one and `§` a dollar sign before a brace. */
export function lines({ raw }) {
  return raw[0]
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n').replaceAll('§', '$').replaceAll('\\`', '`'))
    .filter(Boolean);
}
