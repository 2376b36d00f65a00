import { findMatches, type Span } from './span.ts';

/** Not inside a word, though it may follow an escape such as `\n` or `%20`. */
const START = String.raw`(?<=^|[^\w-]|\\[nrt]|%[0-9A-F]{2})`;
/** Tells a random string from a long name that happens to have the same prefix. */
const RANDOM = String.raw`(?=[\w-]{0,60}\d)(?=[\w-]{0,60}[A-Z]|[\w-]{0,12}[a-f\d]{32})`;

/** A kind, the text that each of its tokens holds (alternatives split by spaces), and its pattern. */
type Shape = [kind: string, marks: string, pattern: string];

/** The commonest shape: one of the prefixes, and then at least `length` random characters. */
function prefixed(kind: string, prefixes: string, length: number): Shape {
  const alternatives = prefixes.replaceAll('.', '\\.').replaceAll(' ', '|');
  return [kind, prefixes, String.raw`${START}(?:${alternatives})(?=[\w-]{0,60}(?:\d|[a-z][A-Z]))[\w-]{${length},}`];
}

const SHAPES: Shape[] = [
  ['GitHub token', 'ghp_ gho_ ghu_ ghs_ ghr_', String.raw`gh[pousr]_[A-Za-z\d]{20}\w*`],
  ['GitHub token', 'ghs_', String.raw`ghs_[A-Za-z\d]{1,30}_eyJ[\w.-]{20,}`],
  ['GitHub token', 'github_pat_', String.raw`github_pat_${RANDOM}\w{22,}`],
  ['GitLab token', 'glpat- gldt- glrt- glptt- glcbt-', String.raw`gl(?:pat|dt|rt|ptt|cbt)-[\w-]{20}[\w.-]*`],
  prefixed('GitLab token', 'glrtr- glft- glimt- glagent- gloas- glsoat- glffct- glwt- GR1348941', 20),
  ['Anthropic key', 'sk-ant-', String.raw`sk-ant-[\w-]{20,}`],
  ['OpenAI key', 'sk-', String.raw`${START}sk-(?!ant-)(?:${RANDOM}[\w-]{20,}|(?:proj-)?[A-Za-z\d]{32}[\w-]*)`],
  ['Stripe key', 'k_live_ k_test_ k_prod_ whsec_', String.raw`(?:[sr]k_(?:live|test|prod)|whsec)_[A-Za-z\d]{16,}`],
  ['AWS key ID', 'AKIA ASIA', String.raw`${START}A[KS]IA[A-Z\d]{16}(?![A-Za-z\d])`],
  ['AWS Bedrock key', 'ABSK bedrock-api-key-', String.raw`${START}(?:ABSK|bedrock-api-key-)[A-Za-z\d+/]{100,}=*`],
  ['Azure secret', 'Q~', String.raw`${START}[\w~.-]{3}\dQ~[\w~.-]{31,}`],
  ['Azure key', 'JQQJ99', String.raw`${START}[A-Za-z\d+/]{52}JQQJ99[A-Za-z\d+/]{26,}=*`],
  prefixed('Google key', 'AQ.', 40),
  ['Google key', '1//0', String.raw`${START}1//0${RANDOM}[\w-]{40,}`],
  ['Google key', 'AIza GOCSPX- ya29.', String.raw`${START}(?:AIza|GOCSPX-|ya29\.(?:c\.)?)[\w-]{28,}`],
  ['Slack token', 'xox xapp-', String.raw`(?:xox[abceoprs]|xapp)-\d[A-Za-z\d-]{10,}|xoxd-[\w%/+=-]{40,}`],
  ['Slack webhook', 'hooks.slack.com', String.raw`(?<=hooks\.slack\.com/(?:services|workflows|triggers)/)[\w/]{24,}`],
  ['Discord webhook', '/api/webhooks/', String.raw`(?<=discord(?:app)?\.com/api/webhooks/)\d{1,24}/[\w-]{30,}`],
  ['Telegram token', ':AA', String.raw`\d{8,10}:AA[\w-]{32,}`],
  ['npm token', 'npm_', String.raw`npm_[A-Za-z\d]{36,}`],
  ['PyPI token', 'pypi-Ag', String.raw`pypi-Ag[\w-]{40,}`],
  ['RubyGems key', 'rubygems_', String.raw`rubygems_[a-f\d]{48}`],
  ['Docker token', 'dckr_', String.raw`dckr_[po]at_[\w-]{24,}`],
  ['Hugging Face token', 'hf_', String.raw`${START}hf_[A-Za-z\d]{30,}`],
  ['model provider key', 'gsk_ xai- pplx- r8_', String.raw`${START}(?:gsk_|xai-|pplx-|r8_)[A-Za-z\d]{36,}`],
  ['SendGrid key', 'SG.', String.raw`SG\.[\w-]{16,32}\.[\w-]{30,}`],
  ['Shopify token', 'shp', String.raw`shp(?:at|ca|pa|ss)_[A-Za-z\d]{32,}`],
  ['Square token', 'sq0', String.raw`sq0(?:atp|csp)-[\w-]{22,}`],
  ['DigitalOcean token', '_v1_', String.raw`do[opr]_v1_[a-f\d]{64}`],
  ['Vault token', 'hvs. hvb. hvr.', String.raw`${START}hv[sbr]\.${RANDOM}[\w-]{24,}`],
  ['Terraform token', '.atlasv1.', String.raw`[A-Za-z\d]{14}\.atlasv1\.[\w-]{40,}`],
  ['Grafana token', 'glc_ glsa_', String.raw`${START}gl(?:c|sa)_[A-Za-z\d+/]{32}[\w+/=]*`],
  ['Sentry token', 'sntry', String.raw`sntry[su]_[\w+/=]{40,}`],
  ['Supabase key', 'sbp_ sb_secret_', String.raw`sbp_[a-f\d]{40}|sb_secret_${RANDOM}[\w-]{24,}`],
  ['Vercel token', 'vcp_ vci_ vca_ vcr_ vck_', String.raw`${START}vc[piark]_[A-Za-z\d]{20,}`],
  ['Netlify token', 'nfp_', String.raw`nfp_[A-Za-z\d]{36,}`],
  ['Databricks token', 'dapi', String.raw`${START}dapi[a-f\d]{32}(?:-\d)?`],
  ['Doppler token', 'dp.pt. dp.st.', String.raw`dp\.[ps]t\.[\w.-]{40,}`],
  ['Atlassian token', 'ATATT', String.raw`ATATT[\w=-]{40,}`],
  ['Linear key', 'lin_api_', String.raw`lin_api_[A-Za-z\d]{32,}`],
  ['Notion token', 'ntn_', String.raw`ntn_\d{11}[A-Za-z\d]{30,}`],
  ['Figma token', 'figd_', String.raw`figd_[\w-]{36,}`],
  ['Postman key', 'PMAK-', String.raw`PMAK-[a-f\d-]{50,}`],
  ['1Password token', 'ops_ey', String.raw`ops_ey[\w+/=-]{60,}`],
  ['age key', 'AGE-SECRET-KEY-', String.raw`AGE-SECRET-KEY-1[A-Z\d]{50,}`],
  ['Tailscale key', 'tskey-', String.raw`tskey-[a-z]{3,8}-${RANDOM}[\w-]{20,}`],
  ['Pulumi token', 'pul-', String.raw`pul-[a-f\d]{40}`],
  ['PlanetScale token', 'pscale_', String.raw`pscale_(?:pw|tkn|oauth)_[\w.=-]{32,}`],
  ['LangSmith key', 'lsv2_', String.raw`lsv2_(?:pt|sk)_[a-f\d]{32}\w*`],
  ['Tavily key', 'tvly-', String.raw`tvly-${RANDOM}[\w-]{28,}`],
  ['New Relic key', 'NRAK-', String.raw`NRAK-[A-Z\d]{27}`],
  ['Fly.io token', 'fm2_ fo1_', String.raw`${START}(?:fm2_[\w+/=-]{100,}|fo1_${RANDOM}[\w-]{43,})`],
  ['Airtable token', 'pat', String.raw`${START}pat[A-Za-z\d]{14}\.[a-f\d]{64}`],
  ['Dynatrace token', 'dt0c01. dt0s', String.raw`dt0[cs]\d\d\.[A-Z\d]{8,24}\.[A-Z\d]{64}`],
  ['Twilio key', 'SK', String.raw`${START}SK[a-f\d]{32}(?!\w)`],
  ['Mapbox token', 'sk.eyJ', String.raw`sk\.eyJ[\w.-]{40,}`],
  ['Meta token', 'EAA', String.raw`${START}(?<![+/])EAA(?![\w+/]{0,90}AAAA)[A-Za-z\d]{100,}(?![\w+/=-])`],
  prefixed('Cloudflare token', 'cfk_ cfut_ cfat_', 48),
  prefixed('Heroku key', 'HRKU-', 36),
  prefixed('CircleCI token', 'CCIPAT_ CCIPRJ_', 60),
  prefixed('Buildkite token', 'bkua_ bkaa_ bkct_ bkpt_', 40),
  prefixed('Sonar token', 'sqa_ sqp_ squ_', 40),
  prefixed('Sourcegraph or Segment token', 'sgp_', 40),
  prefixed('Artifactory token', 'AKCp cmVmdGtu', 56),
  prefixed('Clojars token', 'CLOJARS_', 60),
  prefixed('Deno token', 'ddp_ ddo_', 36),
  prefixed('Docker Swarm token', 'SWMTKN-1-', 70),
  prefixed('OpenShift token', 'sha256~', 43),
  prefixed('Render key', 'rnd_', 28),
  prefixed('Neon key', 'napi_', 60),
  prefixed('MongoDB Atlas secret', 'mdb_sa_sk_', 40),
  prefixed('Pinecone key', 'pcsk_', 60),
  prefixed('PostHog key', 'phx_', 40),
  prefixed('Prefect key', 'pnu_ pnb_', 36),
  prefixed('Weights & Biases key', 'wandb_v1_', 70),
  prefixed('Apify token', 'apify_api_', 34),
  prefixed('Brevo key', 'xkeysib- xsmtpsib-', 64),
  prefixed('Paddle key', 'pdl_live_apikey_ pdl_sdbx_apikey_', 50),
  prefixed('Polar token', 'polar_oat_ polar_pat_', 36),
  prefixed('model provider key', 'csk- nvapi- tgp_v1_ rpa_', 40),
  ['API key', 'sk_ re_', String.raw`${START}(?:sk_|re_[A-Za-z\d]{8}_)${RANDOM}[A-Za-z\d]{24,}`],
  ['JWT', 'eyJ', String.raw`${START}eyJ[\w-]{8,}\.[\w-]{8,}\.[\w.-]*`],
];

// Every tool call is redacted, and compiling all these patterns would break its budget. So each runs only on a text
// that holds one of its marks.
const RULES = SHAPES.map(([kind, marks, source]) => ({ kind, marks: marks.split(' '), source }));
/** Every token holds such a run, and most short texts do not. */
const LONG_RUN = /[\w+/~.-]{16}/;

/** Tokens that their issuer's format gives away. */
export function findTokens(text: string): Span[] {
  if (!LONG_RUN.test(text)) return [];
  return RULES.filter(({ marks }) => marks.some((mark) => text.includes(mark))).flatMap(({ kind, source }) =>
    findMatches(text, new RegExp(source, 'g'), kind),
  );
}
