/** The rest of one command, up to a flag. */
const UP_TO = String.raw`\b[^\n|;]{0,200}? `;
const PASSWORD = String.raw`["']?((?<=")[^"\n]{3,}|(?<=')[^'\n]{3,}|(?!-)[^\s"']{3,})`;

/** The programs and words that take a password, and what stands between them and it. Most must start a word. */
const PLACES: [starts: string[], between: string, before?: string][] = [
  [['curl'], String.raw`${UP_TO}(?:-u ?|--user[ =])["']?[^\s:]{0,80}:`],
  [['curl'], String.raw`${UP_TO}(?:-u ?|--user[ =])(?=["']?[^\s:]{16,200}:["']?(?:\s|$))`],
  [['http', 'https'], String.raw`(?= )${UP_TO}(?:-a|--auth) [^\s:]{1,80}:`],
  [['mysql', 'mariadb'], String.raw`\w{0,5}${UP_TO}-p`],
  [['sshpass'], ' -p ?'],
  [['docker', 'podman', 'az', 'oc', 'cf', 'registry'].map((program) => `${program} login`), `${UP_TO}-p `],
  [['mongo'], String.raw`(?<![\w/:=-]mongo)(?:sh|dump|restore)(?= )${UP_TO}-p `],
  [['redis-cli'], `${UP_TO}-a `, ''],
  [['sqlcmd'], `${UP_TO}-P `, ''],
  [['gh secret set'], `${UP_TO}(?:-b|--body) `, ''],
  [['echo '], String.raw`(?=\S{3,200} ?\|[^\n|]{0,200}--password-stdin)`],
  [[' -pass'], '(?:in|out)? pass:', ''],
  [[' -storepass ', ' -keypass '], '', ''],
  [['machine '], String.raw`\S{1,200}\s{1,9}login \S{1,80}\s{1,9}password `],
  [['requirepass ', 'masterauth '], ''],
  [['IDENTIFIED BY ', 'PASSWORD '], "(?=')", ''],
];

/** Every tool call is redacted, so only the patterns whose program the text names are compiled. */
export function passwordArgumentsIn(text: string): RegExp[] {
  return PLACES.filter(([starts]) => starts.some((start) => text.includes(start))).map(
    ([starts, between, before = '\\b']) => new RegExp(`${before}(?:${starts.join('|')})${between}${PASSWORD}`, 'g'),
  );
}
