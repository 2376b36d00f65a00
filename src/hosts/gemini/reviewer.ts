import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { readText } from '../../system/files.ts';
import { valueAt } from '../../system/parse-data.ts';
import { fieldsOf } from '../event.ts';
import { modelFlag, type Reviewer } from '../reviewer.ts';

const LOGIN_FILES = ['oauth_creds.json', 'google_accounts.json', 'gemini-credentials.json', 'installation_id', '.env'];
/** The settings that say whom the client talks to, and what else it may send. */
const KEPT = ['model', 'modelConfigs', 'privacy', 'telemetry', 'billing'];
const ISOLATED = {
  tools: { core: [] },
  hooksConfig: { enabled: false },
  skills: { enabled: false },
  experimental: { enableAgents: false },
  context: { includeDirectoryTree: false },
};
const NO_UPDATES = { enableAutoUpdate: false, enableAutoUpdateNotification: false };

/** No flag keeps the user's GEMINI.md out, so the client gets a home of its own, with the login and little else. */
export const geminiReviewer: Reviewer = async ({ scratch, system, model, project, userFolder }) => {
  const read = (folder: string): unknown => parse(readText(path.join(folder, 'settings.json')) ?? '');
  const [user, own] = [read(userFolder), read(path.join(project, '.gemini'))];
  const setting = (...keys: string[]): object => ({
    ...fieldsOf(valueAt(user, ...keys)),
    ...fieldsOf(valueAt(own, ...keys)),
  });
  const settings = {
    ...Object.fromEntries(KEPT.map((key) => [key, setting(key)])),
    security: { auth: setting('security', 'auth') },
    general: { maxAttempts: valueAt(user, 'general', 'maxAttempts'), ...NO_UPDATES },
    ...ISOLATED,
  };
  const logins = Object.fromEntries(LOGIN_FILES.map((name) => [`.gemini/${name}`, path.join(userFolder, name)]));
  // The client takes the first .env above its folder. Without one here, that could be anyone's in /tmp.
  const dotenv = path.join(userFolder, '../.env');
  return {
    args: ['--skip-trust', '--extensions', 'none', '--output-format', 'stream-json', ...modelFlag(model)],
    env: { GEMINI_CLI_HOME: scratch, GEMINI_SYSTEM_MD: system.file },
    files: { '.gemini/settings.json': JSON.stringify(settings), ...(!fs.existsSync(dotenv) && { '.env': '' }) },
    logins: { ...logins, '.env': dotenv },
  };
};
