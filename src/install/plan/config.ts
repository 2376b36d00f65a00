import { fillTemplate } from '../../project/package.ts';
import { STATE_DIR } from '../../project/paths.ts';
import { addChange, type InstallPlan } from './install-plan.ts';
import { hashOf, isAsInstalled } from './owned-files.ts';

export const CONFIG_FILE = `${STATE_DIR}/config.yaml`;

/** JSON's quoting is also YAML's; a command of plain words needs none. */
function yamlText(command: string): string {
  return /^[a-z.][\w./=-]*(?: [\w./=-]+)+$/i.test(command) ? command : JSON.stringify(command);
}

export function newConfigText(command: string | null, always: boolean): string {
  return fillTemplate('config.yaml', {
    command: command === null ? '# command: npm test' : `command: ${yamlText(command)}`,
    always: String(always),
  });
}

/** The text without what a formatter may change. A comment counts, since a user may have written it. */
export function settingsOf(text: string): string {
  return text.replace(/^---$|[\s'"]/gm, '');
}

export function isConfigAsInstalled(plan: InstallPlan, bytes: Buffer): boolean {
  return isAsInstalled(plan, CONFIG_FILE, bytes, settingsOf);
}

/** Writes a config that uninstalling removes again, unless the user has edited it by then. */
export function planNewConfig(plan: InstallPlan, text: string): void {
  addChange(plan, CONFIG_FILE, text);
  plan.manifest.hashes[CONFIG_FILE] = hashOf(settingsOf(text));
}
