/** The rest of one command, up to a flag. */
const UP_TO = String.raw`\b[^\n|;]{0,200}? `;
const PASSWORD = String.raw`["']?((?<=")[^"\n]{3,}|(?<=')[^'\n]{3,}|(?!-)[^\s"']{3,})`;

/** What stands before a password, in the programs and languages that take one. */
const PLACES: string[] = [
  String.raw`\bcurl${UP_TO}(?:-u ?|--user[ =])["']?[^\s:]{0,80}:`,
  String.raw`\bcurl${UP_TO}(?:-u ?|--user[ =])(?=["']?[^\s:]{16,200}:["']?(?:\s|$))`,
  String.raw`\bhttps?(?= )${UP_TO}(?:-a|--auth) [^\s:]{1,80}:`,
  String.raw`\b(?:mysql|mariadb)\w{0,5}${UP_TO}-p`,
  String.raw`\bsshpass -p ?`,
  String.raw`(?:\b(?:docker|podman|az|oc|cf|registry) login|(?<![\w/:=-])mongo(?:sh|dump|restore)(?= ))${UP_TO}-p `,
  `redis-cli${UP_TO}-a `,
  `sqlcmd${UP_TO}-P `,
  `gh secret set${UP_TO}(?:-b|--body) `,
  String.raw`\becho (?=\S{3,200} ?\|[^\n|]{0,200}--password-stdin)`,
  ' -pass(?:in|out)? pass:',
  ' -(?:store|key)pass ',
  String.raw`\bmachine \S{1,200}\s{1,9}login \S{1,80}\s{1,9}password `,
  String.raw`\b(?:requirepass|masterauth) `,
  "(?:IDENTIFIED BY|PASSWORD) (?=')",
];
export const PASSWORD_ARGUMENTS: RegExp[] = PLACES.map((before) => new RegExp(before + PASSWORD, 'g'));
