# Copy to .github/workflows/realcheck.yml and add your agent's API key as a repository secret.
# Each goal gets a job that is green only if its run is verified, the report as its summary, and its change as a patch.
name: realcheck

on:
  workflow_dispatch:
    inputs:
      goals:
        description: Goals, one per line or as a JSON array of strings
        type: string
        required: true
      check:
        description: Verification command (empty for the one in .realcheck/config.yaml)
        type: string
      host:
        description: Agent
        type: choice
        options: [claude, codex, gemini]
        default: claude

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  plan:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      goals: ${{ steps.list.outputs.goals }}
    steps:
      - name: List the goals
        id: list
        shell: node {0}
        # Inputs reach a script only through the environment, so nothing in them is evaluated.
        env:
          GOALS: ${{ inputs.goals }}
        run: |
          const text = process.env.GOALS.trim();
          const listed = /^\[\s*["\]]/.test(text) ? JSON.parse(text) : text.split('\n');
          const goals = listed.map((goal) => goal.trim()).filter(Boolean);
          if (goals.length < 1 || goals.length > 256) throw new Error(`Give 1 to 256 goals, not ${goals.length}.`);
          require('node:fs').appendFileSync(process.env.GITHUB_OUTPUT, `goals=${JSON.stringify(goals)}\n`);

  run:
    needs: plan
    runs-on: ubuntu-latest
    timeout-minutes: 350
    strategy:
      fail-fast: false
      max-parallel: 4
      matrix:
        goal: ${{ fromJSON(needs.plan.outputs.goals) }}
    env:
      AGENT: ${{ inputs.host }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - uses: actions/setup-node@v7
        with:
          node-version: 22

      # Add the steps that install your project's toolchain and dependencies here.

      - name: Install the agent
        env:
          PACKAGE: ${{ vars.REALCHECK_PACKAGE }}
        run: |
          case $AGENT in
            claude) client=@anthropic-ai/claude-code ;;
            codex) client=@openai/codex ;;
            gemini) client=@google/gemini-cli ;;
          esac
          npm install --global "${PACKAGE:?Set the repository variable REALCHECK_PACKAGE to the tarball of realcheck}" "$client"

      - name: Install the hooks
        run: |
          realcheck init --host "$AGENT"
          # The patch starts from here, so it leaves out what init wrote.
          export GIT_INDEX_FILE="$RUNNER_TEMP/index"
          git read-tree HEAD
          git add --all
          git write-tree > "$RUNNER_TEMP/start"

      - name: Work until the check passes
        env:
          GOAL: ${{ matrix.goal }}
          CHECK: ${{ inputs.check }}
          ANTHROPIC_API_KEY: ${{ inputs.host == 'claude' && secrets.ANTHROPIC_API_KEY || '' }}
          CODEX_API_KEY: ${{ inputs.host == 'codex' && secrets.OPENAI_API_KEY || '' }}
          GEMINI_API_KEY: ${{ inputs.host == 'gemini' && secrets.GEMINI_API_KEY || '' }}
          GEMINI_CLI_TRUST_WORKSPACE: 'true'
        run: |
          args=(--host "$AGENT" --goal="$GOAL" --duration 3h --wait-on-limit 2h)
          if [ -n "$CHECK" ]; then args+=(--verification-command="$CHECK"); fi
          # Nobody is here to approve the hooks in Codex. This trusts every hook in the repository.
          if [ "$AGENT" = codex ]; then args+=(-- --trust --dangerously-bypass-hook-trust); fi
          # What the agent and the check print must not be read as workflow commands.
          token=$(node -p 'crypto.randomUUID()')
          echo "::stop-commands::$token"
          trap 'echo "::$token::"' EXIT
          realcheck run "${args[@]}" | tee -a "$GITHUB_STEP_SUMMARY"

      - name: Save the change
        if: ${{ !cancelled() }}
        # The scan knows a key of any shape by its value.
        env:
          ANTHROPIC_API_KEY: ${{ inputs.host == 'claude' && secrets.ANTHROPIC_API_KEY || '' }}
          CODEX_API_KEY: ${{ inputs.host == 'codex' && secrets.OPENAI_API_KEY || '' }}
          GEMINI_API_KEY: ${{ inputs.host == 'gemini' && secrets.GEMINI_API_KEY || '' }}
        run: |
          export GIT_INDEX_FILE="$RUNNER_TEMP/index"
          git add --all
          # Whoever can read the repository can download the patch, so one that adds a secret is not written.
          realcheck scan "$(git write-tree)" --since "$(cat "$RUNNER_TEMP/start")"
          git diff --cached --binary "$(cat "$RUNNER_TEMP/start")" > "$RUNNER_TEMP/change.patch"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: change-${{ strategy.job-index }}
          path: ${{ runner.temp }}/change.patch
