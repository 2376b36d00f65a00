import { parseToml } from '../../system/parse-data.ts';

function settingsIn(value: unknown, key: string): string[] {
  if (typeof value === 'object' && value !== null)
    return Object.entries(value).flatMap(([inner, each]) => settingsIn(each, `${key}.${inner}`));
  return /hooks|trust/.test(key) ? [`${key} ${JSON.stringify(value)}`] : [];
}

/** The part of `config.toml` that switches hooks on, and trusts each hook and project. Broken TOML counts whole. */
export function hookSettings(toml: string): string {
  const settings = parseToml(toml);
  return settings === undefined ? toml : settingsIn(settings, '').sort().join('\n');
}
