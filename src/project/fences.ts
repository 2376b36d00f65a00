/** Ignores itself too, so that git shows nothing, and a checkout may replace it with the one that a team committed. */
export const PRIVATE_GITIGNORE = '*\n!config.yaml\n';
/** For a config that was only copied from the main checkout, and must not stand in the way of the committed one. */
export const WORKTREE_GITIGNORE = '*\n';
export const TEAM_GITIGNORE = `${PRIVATE_GITIGNORE}!.gitignore\n`;
export const BIOME_FENCE = '{ "root": false, "files": { "includes": ["!**"] } }\n';

/**
 * The files in `.realcheck` that turn other tools away from it. Many tools read no `.gitignore` below the root, but
 * obey a settings file of their own in any folder.
 */
export const FENCES: Readonly<Record<string, string>> = {
  '.npmignore': '*\n',
  // Prettier asks no pragma of JSON, so it is told that the JSON is YAML.
  '.prettierrc': '{ "requirePragma": true, "overrides": [{ "files": "*.json*", "options": { "parser": "yaml" } }] }\n',
  '.markdownlint-cli2.jsonc': '{ "ignores": ["**"] }\n',
  'biome.json': BIOME_FENCE,
  '.gitignore': PRIVATE_GITIGNORE,
};
