import fs from 'node:fs';
import path from 'node:path';
import { stringify } from 'smol-toml';
import { parseJson } from '../../project/formats/stored.ts';
import { readText } from '../../system/files.ts';
import { parseToml } from '../../system/parse-data.ts';
import { fieldsOf, listOf } from '../event.ts';
import { modelFlag, type Reviewer, type ReviewerCall, type ReviewerStart } from '../reviewer.ts';
import { recordedProvider } from './transcript.ts';

/** The settings that say whom the client talks to, and what else it may send. */
const KEPT =
  /^(?:model|model_providers?|model_reasoning_effort|oss_provider|\w+_base_url|forced_\w+|cli_auth_\w+|analytics|otel)$/;
const NEEDED_FEATURE = /auth|proxy|identity|sandbox/;
const ISOLATED = {
  web_search: 'disabled',
  approval_policy: 'never',
  project_doc_max_bytes: 0,
  'skills.include_instructions': false,
  'agents.enabled': false,
  'tools.experimental_request_user_input.enabled': false,
};
/** Codex gives a model some tools because its catalog says so, whatever the features are. */
const NO_TOOLS = {
  shell_type: 'disabled',
  tool_mode: null,
  multi_agent_version: null,
  apply_patch_tool_type: null,
  supports_search_tool: false,
  experimental_supported_tools: [],
};

function overrides(settings: Record<string, unknown>): string[] {
  return Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${JSON.stringify(value)}`]);
}

/** Each release brings new features with tools, so all go that a login does not need. */
function disableFeatures(listing: string): string[] {
  const rows = [...listing.matchAll(/^(\w+) +(?:stable|experimental|under development) +true$/gm)];
  const names = rows.flatMap(([, name = '']) => (NEEDED_FEATURE.test(name) ? [] : name));
  return [...new Set(['hooks', 'shell_tool', ...names])].flatMap((name) => ['--disable', name]);
}

function catalogWithoutTools(catalog: string): string {
  const models = listOf(fieldsOf(parseJson(catalog)).models);
  return JSON.stringify({ models: models.map((model) => ({ ...fieldsOf(model), ...NO_TOOLS })) });
}

/** No flag keeps the user's AGENTS.md out, so the client gets a home of its own, with the login and little else. */
function withLogin({ scratch, userFolder, transcript }: ReviewerCall): ReviewerStart {
  const config = fieldsOf(parseToml(readText(path.join(userFolder, 'config.toml')) ?? ''));
  const kept = Object.fromEntries(Object.entries(config).filter(([key]) => KEPT.test(key)));
  // A flag or a profile may have given the session another provider, and the diff must go to no other.
  const provider = recordedProvider(transcript) ?? kept.model_provider ?? 'openai';
  const authFile = path.join(userFolder, 'auth.json');
  const isInKeyring = /keyring|auto/.test(String(kept.cli_auth_credentials_store)) && !fs.existsSync(authFile);
  if (isInKeyring && provider === 'openai') {
    // The keyring files a login under the path of the home, so that must stay.
    const plain = Object.entries({ ...kept, model_provider: provider }).filter(
      ([, value]) => typeof value === 'string',
    );
    return { args: ['--ignore-user-config', ...overrides(Object.fromEntries(plain))] };
  }
  return {
    args: [],
    env: { CODEX_HOME: path.join(scratch, 'home') },
    files: { 'home/config.toml': stringify({ ...kept, model_provider: provider }) },
    logins: { 'home/auth.json': authFile, 'home/.env': path.join(userFolder, '.env') },
  };
}

export const codexReviewer: Reviewer = async (call) => {
  const { scratch, system, model, query } = call;
  const [features, catalog] = await Promise.all([query(['features', 'list']), query(['debug', 'models', '--bundled'])]);
  const login = withLogin(call);
  const own = { model_instructions_file: system.file, model_catalog_json: path.join(scratch, 'models.json') };
  return {
    ...login,
    args: [
      ...['exec', '--ephemeral', '--skip-git-repo-check', '--sandbox', 'read-only', '--json', ...login.args],
      ...[...disableFeatures(features), ...overrides({ ...ISOLATED, ...own }), ...modelFlag(model), '-'],
    ],
    files: { ...login.files, 'models.json': catalogWithoutTools(catalog) },
  };
};
