import { createHash } from 'node:crypto';

/** Letters and digits that look random, and are the same on every run. */
export function random(length, seed = 'a') {
  let text = 'Q7';
  while (text.length < length) {
    text += createHash('sha512').update(`${seed}${text}`).digest('base64').replace(/\W/g, '');
  }
  return text.slice(0, length);
}

const hex = (length) => Buffer.from(random(length)).toString('hex').slice(0, length);
const join = (...parts) => parts.join('');

// Built from parts, so that no scanner takes this file for a leak.
export const TOKENS = {
  github: join('gh', 'p_', random(36)),
  githubFineGrained: join('github', '_pat_', random(22), '_', random(59)),
  gitlab: join('gl', 'pat-', random(20)),
  anthropic: join('sk-', 'ant-api03-', random(93), 'AA'),
  anthropicOauth: join('sk-', 'ant-oat01-', random(40), '_', random(50)),
  openai: join('sk-', 'proj-', random(70), '-', random(70)),
  stripe: join('sk', '_live_', random(24)),
  aws: join('AK', 'IA', random(16).toUpperCase()),
  google: join('AI', 'za', random(35)),
  slack: join('xo', 'xb-', '123456789012-1234567890123-', random(24)),
  telegram: join('1234567890', ':AA', random(33)),
  npm: join('np', 'm_', random(36)),
  pypi: join('py', 'pi-AgEIcHlwaS5vcmc', random(60)),
  rubygems: join('ruby', 'gems_', hex(48)),
  docker: join('dckr', '_pat_', random(27)),
  huggingFace: join('h', 'f_', random(34)),
  groq: join('gs', 'k_', random(52)),
  sendgrid: join('S', 'G.', random(22), '.', random(43)),
  shopify: join('shp', 'at_', hex(32)),
  square: join('sq0', 'atp-', random(22)),
  digitalOcean: join('dop', '_v1_', hex(64)),
  vault: join('hv', 's.', random(95)),
  terraform: join(random(14), '.atlas', 'v1.', random(67)),
  grafana: join('gl', 'sa_', random(32), '_', hex(8)),
  sentry: join('sntr', 'ys_', random(80)),
  supabase: join('sb', 'p_', hex(40)),
  vercel: join('vc', 'p_', random(40)),
  netlify: join('nf', 'p_', random(36)),
  databricks: join('da', 'pi', hex(32)),
  doppler: join('dp', '.pt.', random(43)),
  atlassian: join('AT', 'ATT', random(120)),
  linear: join('lin', '_api_', random(40)),
  notion: join('nt', 'n_', '12345678901', random(35)),
  figma: join('fi', 'gd_', random(40)),
  postman: join('PM', 'AK-', hex(24), '-', hex(34)),
  onePassword: join('op', 's_ey', random(100)),
  age: join('AGE-SECRET', '-KEY-1', random(58).toUpperCase()),
  githubInstallation: join(
    'gh',
    's_98765_ey',
    'J',
    random(30),
    '.ey',
    'J',
    random(380),
    '.',
    random(40),
    '-',
    random(45),
  ),
  gitlabAgent: join('gl', 'agent-', random(50)),
  gemini: join('A', 'Q.', 'Ab8', random(20), '_', random(26)),
  googleRefresh: join('1/', '/0', random(100)),
  bedrock: join('AB', 'SK', random(60), '+', random(65), '=='),
  azureSecret: join('aB3', '8Q', '~', random(34)),
  azureKey: join(random(52), 'JQQ', 'J99', random(26)),
  slackSession: join('xo', 'xd-', random(60), '%2F', random(60)),
  cloudflare: join('cf', 'ut_', random(40), hex(8)),
  fly: join('fm', '2_', random(200), '=='),
  airtable: join('pa', 't', random(14), '.', hex(64)),
  twilio: join('S', 'K', hex(32)),
  mapbox: join('sk', '.ey', 'J', random(60), '.', random(22)),
  meta: join('EA', 'AM', random(180)),
  heroku: join('HR', 'KU-AA', random(58)),
  circleCi: join('CCI', 'PAT_', random(22), '_', hex(40)),
  sonar: join('sq', 'p_', hex(40)),
  openShift: join('sha', '256~', random(43)),
  neon: join('na', 'pi_', random(64)),
  pinecone: join('pc', 'sk_', random(6), '_', random(63)),
  nvidia: join('nv', 'api-', random(64)),
  openRouter: join('sk-', 'or-v1-', hex(64)),
  jwt: join('ey', 'J', random(30), '.ey', 'J', random(60), '.', random(43)),
};

export const KEY_LINES = Array.from({ length: 50 }, (_, line) => random(64, `line ${line}`));
export const KEY_HEADER = join('-----BEGIN RSA ', 'PRIVATE KEY-----');
export const PRIVATE_KEY = [KEY_HEADER, ...KEY_LINES, KEY_HEADER.replace('BEGIN', 'END')].join('\n');

/** Whether any twelve characters in a row of the secret are in the text. */
export function leaks(text, secret) {
  const starts = Array.from({ length: Math.max(1, secret.length - 11) }, (_, start) => start);
  return starts.some((start) => text.includes(secret.slice(start, start + 12)));
}
