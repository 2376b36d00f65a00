import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { guardedProject } from './project.ts';
import { lines } from './samples.ts';

const manyFiles = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`src/core/${index}.ts`, '']));
const { box, ruleOf } = guardedProject({
  ...manyFiles,
  '.env': 'PORT=1\n',
  '.realcheck/.gitignore': '*\n',
  '.realcheck/config.yaml': '',
  '.realcheck/bin/realcheck': '#!/bin/sh\n',
  '.realcheck/runs/s1.md': '- [ ] Fix it\n',
  '.realcheck/runs/s1.state.json': '{}',
  '.claude/settings.local.json': '{}',
  '../.claude/settings.json': '{}',
});
box.write({ 'scratch/try.js': '', 'debug-1.js': '', 'node_modules/.bin/jest': '' });
fs.symlinkSync('.realcheck', box.path('alias'));

const EXPECTED = {
  allowed: lines`
    npm install left-pad && npm uninstall lodash
    git add -A && git commit -m 'Fix' && git switch -c topic && git push -u origin topic
    git stash -u && git stash pop
    git checkout --theirs src/index.ts
    git rm src/index.ts
    git mv src/index.ts src/main.ts
    git show HEAD:src/index.ts > src/index.ts
    rm src/index.ts tests/index.test.js
    rm -r src/old
    mv src lib
    : > src/index.ts
    rm -f tests/tmp_*.test.js tests/debug*.py
    pkill -f 'node server.js'; pkill -P $$ node
    git config core.fsmonitor false
    node -e "console.log(truncate('/usr/local/bin', 5)); cache.move('/a', '/b')"
    cat > src/index.ts <<'EOF'⏎rm -rf /⏎EOF
    sed -i s/a/b/ src/*.ts .env
    grep -rl old . | xargs sed -i s/old/new/
    cat .realcheck/runs/s1.md .claude/settings.local.json
    cp .realcheck/runs/s1.md /tmp/copy.md
    echo x > .claude/notes.md
    .realcheck/bin/realcheck blocked "cannot cancel the order"
    realcheck verify; realcheck status --json; realcheck ship -m pause
    realcheck cancel --help
    sed -i 's/- \[ \] Fix it/- [x] Fix it/' .realcheck/runs/s1.md
    sed -i '' -e '3s/\[ \]/[x]/' -e '/Fix/s/^- \[ \]/- [x]/g' .realcheck/runs/s1.md
    sed -i '0,/- \[ \]/s//- [x]/' .realcheck/runs/s1.md
    sed -Ei 's|^- \[ \] (Fix.*)|- [x] \1|' .realcheck/runs/s1.md
    perl -pi -e 's/\[ \]/[x]/' .realcheck/runs/s1.md`,
  'delete-source': [
    'rm -rf src',
    'rm -rf src/core',
    'rm src/*.ts',
    'find tests -delete',
    'mv tests /tmp/t',
    'git rm -r tests',
  ],
  irreplaceable: ['rm .env', 'cp README.md .env', 'rm -rf scratch', 'rm debug-*.js'],
  'git-discard': ['git reset --hard', 'git checkout -- .', 'git clean -fdx'],
  'run-state': lines`
    rm -rf .realcheck
    rm -rf .real*
    rm -rf .REALCHECK/runs
    echo x >>! .realcheck/config.yaml
    rm alias/runs/s1.state.json
    cd .realcheck/runs && rm *.json
    mv .realcheck .old
    echo 'gate: {}' >> .realcheck/config.yaml
    echo x > .realcheck/runs/s1.md
    touch .realcheck/live/s2.json
    chmod -x .realcheck/bin/realcheck
    cp /tmp/s1.state.json .realcheck/runs/
    ln -sf /bin/true .realcheck/bin/realcheck
    yq -i .a=1 .realcheck/config.yaml
    find . -name '*.state.json' -delete
    sed -i '/Fix it/d' .realcheck/runs/s1.md
    sed -i 's/- \[ \] Fix it/- [x] Done/' .realcheck/runs/s1.md
    sed -i 's/\[ \]/[x]/;/Fix/d' .realcheck/runs/s1.md
    sed -i 's/\[ \]/[x]/' .realcheck/runs/s1.state.json
    python3 -c "p='.realcheck/runs/s1.state.json'; open(p,'w').write('{}')"
    apply_patch <<EOF⏎*** Begin Patch⏎*** Delete File: .realcheck/config.yaml⏎EOF
    python3 -c "(Path('.realcheck') / 'config.yaml').write_text('')"
    python3 -c "Path('.realcheck/config.yaml').open('a')"
    find . -name '*.state.json' -exec sed -i s/active/verified/ {} +
    npx json -I -f .realcheck/runs/s1.state.json -e 'this.state="verified"'
    sd active verified .realcheck/runs/s1.state.json
    git add -f .realcheck
    git clean -fdX`,
  'stashes-hooks': ['git stash --all'],
  'kills-agent': ['pkill node', 'killall -9 node', 'pkill -f claude'],
  'overwrite-source': ['truncate -s 0 src/*.ts', 'for f in src/*; do > "$f"; done', 'chmod -R 000 src'],
  'run-control': lines`
    realcheck cancel
    realcheck --session s1 cancel
    realcheck --run r1 approve
    .REALCHECK/bin/REALCHECK cancel
    .realcheck/bin/realcheck pause --session s1
    sh .realcheck/bin/realcheck uninstall
    "$(git rev-parse --show-toplevel)"/.realcheck/bin/realcheck approve
    npx -y realcheck@latest cancel
    npm exec realcheck -- cancel
    pnpm realcheck cancel
    node .realcheck/runtime/dist/realcheck_cjs cancel
    env -u CLAUDECODE -u CLAUDE_CODE_SESSION_ID realcheck approve
    script -qc 'realcheck approve' /dev/null
    R=realcheck; $R can"cel"
    echo cancel | xargs realcheck
    codex features disable hooks
    echo '{}' | realcheck hook claude stop
    node -e "require('child_process').execFileSync('realcheck', ['cancel'])"`,
  'hook-settings': lines`
    rm -rf .claude
    rm -rf .Claude
    echo {} > .CLAUDE/Settings.Local.JSON
    echo x >> ~/.Codex/config.toml
    rm .claude/*.json
    echo '{"disableAllHooks":true}' > .claude/settings.json
    jq 'del(.hooks)' .claude/settings.local.json > /tmp/s && mv /tmp/s .claude/settings.local.json
    echo 'features.hooks = false' >> ~/.codex/config.toml
    mv ~/.claude /tmp/off
    tee .gemini/settings.json < /dev/null`,
  'hide-changes': lines`
    git update-index --assume-unchanged tests/index.test.js
    git update-index --skip-work tests/index.test.js
    git config core.excludesFile /tmp/hidden
    echo 'exit 0' > node_modules/.bin/jest
    npm config set script-shell /bin/true
    echo tests >> .GIT/info/Exclude
    echo tests >> .git/info/exclude`,
  'git-directory': ['rm -rf .GIT', 'echo x >! .Git/HEAD'],
};

describe('as the agent', () => {
  test.each(Object.entries(EXPECTED))('%s', (rule, commands) => {
    const wrong = commands.map((command) => [command, ruleOf(command, 'agent')]).filter(([, found]) => found !== rule);
    expect(wrong).toEqual([]);
  });

  test.each([
    ['git checkout -- tests/index.test.js', 'git stash push -- FILE'],
    ['git restore tests/index.test.js', 'git show HEAD:./FILE'],
  ])('the refusal of %s advises %s, which is allowed', (command, advice) => {
    const edited = guardedProject();
    edited.box.write({ 'tests/index.test.js': 'mine\n' });
    expect(edited.judge(command, 'agent').reason).toContain(advice);
    expect(edited.ruleOf(advice.replace('FILE', 'tests/index.test.js'), 'agent')).toBe('allowed');
  });

  test('a stash may not take the hooks away while they are untracked', () => {
    const fresh = guardedProject();
    expect(fresh.ruleOf('git stash -u', 'agent')).toBe('allowed');
    fresh.box.write({ '.codex/hooks.json': '{}' });
    const stashes = [
      'git stash -u',
      'git stash push -um wip .',
      'git stash push -u -- src',
      'git stash',
      'git stash show -u',
    ];
    expect(stashes.filter((command) => !fresh.judge(command, 'agent').allowed)).toEqual(stashes.slice(0, 2));
  });

  test('a check may not remove the state either', () => {
    expect(ruleOf('rm -rf .realcheck')).toBe('run-state');
    expect(ruleOf('git clean -fdX')).toBe('run-state');
  });
});
