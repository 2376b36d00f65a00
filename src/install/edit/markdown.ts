const FRONT_MATTER = /^---\n.*?\n---\n/s;

/** Asks formatters and linters to leave the text alone: no one layout suits every project's settings. */
export function withFormattersOff(markdown: string): string {
  const head = FRONT_MATTER.exec(markdown)?.[0] ?? '';
  return [
    // With a space after it, the # would be a heading to a formatter that knows no front matter.
    ...(head ? [head.replace('\ndescription:', '\n#prettier-ignore\ndescription:')] : []),
    '<!-- prettier-ignore-start -->',
    '<!-- markdownlint-capture --><!-- markdownlint-disable -->',
    '',
    markdown.slice(head.length).trim(),
    '',
    '<!-- markdownlint-restore -->',
    '<!-- prettier-ignore-end -->',
    '',
  ].join('\n');
}

/** What a formatter chooses: list markers, the kind of a YAML scalar, rules, underlines and fences. */
const LAYOUT = /^[ \t]{0,8}(?:[-+*]|\d{1,9}[.)])[ \t]|(?<=: )[>|]-?$|[-=~]{3,}/gm;

/** What the text says, without what a formatter may change. Files are compared by this. */
export function wordingOf(markdown: string): string {
  return markdown.replace(LAYOUT, '').replace(/[\s\\*_`#\uFEFF]/g, '');
}
