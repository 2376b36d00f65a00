const KEY = 'made-up-key';

/**
 * For each client: the variables and files (relative to HOME) that point it at the scripted model,
 * and the arguments for a headless turn in which it may edit, run commands and load the project's hooks.
 * `interactive` starts it in a terminal, past its first-run screens, with nothing but edits allowed beforehand.
 */
export const CLIENTS = {
  claude: {
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '0',
      DISABLE_TELEMETRY: '1',
      DISABLE_AUTOUPDATER: '1',
    }),
    files: () => ({}),
    args: (prompt, extra) => ['-p', prompt, '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash', ...extra],
    interactive: {
      files: (box) => ({
        '../.claude.json': {
          hasCompletedOnboarding: true,
          customApiKeyResponses: { approved: [KEY], rejected: [] },
          projects: { [box.dir]: { hasTrustDialogAccepted: true } },
        },
      }),
      args: ['--permission-mode', 'acceptEdits'],
      ready: 'accept edits on',
    },
  },
  codex: {
    env: () => ({ SCRIPTED_API_KEY: KEY }),
    files: (url) => ({
      '.codex/config.toml': `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false

# Otherwise its sandbox makes a /tmp/.git, which other tests' folders would take for their project's root.
[sandbox_workspace_write]
exclude_slash_tmp = true

[analytics]
enabled = false

[features]
plugins = false
apps = false

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_API_KEY"
request_max_retries = 0
stream_max_retries = 0
`,
    }),
    args: (prompt, extra) => [
      ...['exec', '-s', 'workspace-write', '--trust', '--dangerously-bypass-hook-trust'],
      ...extra,
      prompt,
    ],
    interactive: {
      files: (box) => ({
        '../.codex/config.toml': `${box.read('../.codex/config.toml')}
[projects."${box.dir}"]
trust_level = "trusted"

[notice.model_migrations]
"gpt-5.5" = "gpt-6-sol"

[tui]
animations = false
`,
      }),
      args: ['-s', 'workspace-write', '--dangerously-bypass-hook-trust'],
      ready: 'GPT-5.5 default',
    },
  },
  gemini: {
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_CLI_TRUST_WORKSPACE: 'true' }),
    files: () => ({
      '.gemini/settings.json': {
        model: { name: 'gemini-2.5-flash' },
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
      },
    }),
    args: (prompt, extra) => ['--yolo', ...extra, '-p', prompt],
  },
};
