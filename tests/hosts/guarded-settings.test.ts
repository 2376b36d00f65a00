import { expect, test } from 'vitest';
import { classifyEdit } from '../../src/guard/edits.ts';
import { guardedProject } from '../guard/project.ts';

const TOML = 'model = "a"\n[features]\nhooks = true\n';
const { box, context } = guardedProject({ '.codex/config.toml': TOML });
const ruleOf = (file, content, env = {}) =>
  classifyEdit({ path: box.path(file), kind: 'write', content }, context('agent', { env: { ...box.env, ...env } }))
    .rule ?? 'allowed';

test.each([
  ['CLAUDE_CONFIG_DIR', 'moved/settings.json', '{"disableAllHooks":true}'],
  ['CODEX_HOME', 'moved/config.toml', 'features.hooks = false'],
  ['GEMINI_CLI_HOME', 'moved/.gemini/settings.json', '{"hooksConfig":{"enabled":false}}'],
])("the guard follows the user's settings to where %s puts them", (variable, file, content) => {
  expect(ruleOf(file, content)).toBe('allowed');
  expect(ruleOf(file, content, { [variable]: box.path('moved') })).toBe('hook-settings');
});

test.each([
  ['the same settings in another form', 'features = { hooks = true } # on\nmodel = "b"\n', 'allowed'],
  ['prose that mentions hooks', `notes = """\ntrust the hooks\n"""\n${TOML}`, 'allowed'],
  ['the switch moved into a string', `notes = """\n[features]\nhooks = true\n#"""\n`, 'hook-settings'],
  ['an escaped key', `projects."/p"."\\u0074rust_level" = "none"\n${TOML}`, 'hook-settings'],
  ['text that is not TOML', `${TOML}[`, 'hook-settings'],
])('config.toml is compared by its meaning: %s', (_, content, rule) => {
  expect(ruleOf('.codex/config.toml', content)).toBe(rule);
});
