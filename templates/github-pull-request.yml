# Copy to .github/workflows/realcheck-verify.yml and fill in REALCHECK_PACKAGE.
# The job is green only if the pull request is verified, and has the report as its summary.
name: realcheck verify

on:
  pull_request:
    # The title is the goal, and a label accepts changed tests.
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]

permissions:
  contents: read

concurrency:
  group: realcheck-verify-${{ github.event.pull_request.number }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  # The URL of realcheck's tarball.
  REALCHECK_PACKAGE: ''
  # Whose client reviews: claude, codex or gemini. Its API key is a repository secret.
  REVIEWER: claude

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      # The check is the pull request's own code, so one from a fork gets no key, and no review.
      HAS_KEY: ${{ github.event.pull_request.head.repo.full_name == github.repository }}
    steps:
      - uses: actions/setup-node@v7
        with:
          node-version: 22
          package-manager-cache: false

      # Before the checkout, so that no file of the pull request can steer it.
      - name: Install realcheck
        run: |
          packages=("${REALCHECK_PACKAGE:?Set it in this workflow to the tarball of realcheck}")
          case $HAS_KEY:$REVIEWER in
            true:claude) packages+=(@anthropic-ai/claude-code) ;;
            true:codex) packages+=(@openai/codex) ;;
            true:gemini) packages+=(@google/gemini-cli) ;;
          esac
          npm install --global "${packages[@]}"

      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false

      # Add the steps that install your project's toolchain and dependencies here.

      - name: Verify the pull request
        # What the author wrote reaches the script only through the environment, so nothing in it is evaluated.
        env:
          GOAL: ${{ github.event.pull_request.title }}
          TESTS_MAY_CHANGE: ${{ contains(github.event.pull_request.labels.*.name, 'tests-may-change') }}
          ANTHROPIC_API_KEY: ${{ env.HAS_KEY == 'true' && env.REVIEWER == 'claude' && secrets.ANTHROPIC_API_KEY || '' }}
          CODEX_API_KEY: ${{ env.HAS_KEY == 'true' && env.REVIEWER == 'codex' && secrets.OPENAI_API_KEY || '' }}
          GEMINI_API_KEY: ${{ env.HAS_KEY == 'true' && env.REVIEWER == 'gemini' && secrets.GEMINI_API_KEY || '' }}
        run: |
          args=(--base="refs/remotes/origin/$GITHUB_BASE_REF" --goal="$GOAL" --host="$REVIEWER")
          if [ "$HAS_KEY" != true ]; then args+=(--no-review); fi
          if [ "$TESTS_MAY_CHANGE" = true ]; then args+=(--allow-test-changes='**'); fi
          # What the report quotes must not be read as workflow commands.
          token=$(node -p 'crypto.randomUUID()')
          echo "::stop-commands::$token"
          trap 'echo "::$token::"' EXIT
          realcheck verify "${args[@]}" | tee -a "$GITHUB_STEP_SUMMARY"
