import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { guardedProject } from './project.ts';
import { lines } from './samples.ts';

const { box, ruleOf } = guardedProject({ '.realcheck/config.yaml': '', '../.zshrc': '' });
box.write({ 'scans/1.pdf': 'x' });
const textFrom = (pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((each) => each.join(''));

describe('zsh', () => {
  test.each(lines`
    wc -l src/**/*.ts(.N) tests/*(om[1,3])
    for f in src/*.ts(N); do echo $f; done
    for f (src/*.ts) wc -l $f
    foreach f (a b)⏎echo $f⏎end
    files=(*.md(N)); print -l §{(o)files}
    diff =(ls src) =(ls dist)
    ls src/(old|new)/*.ts
    if [[ -f a ]] { echo yes }
    sleep 1 &|
    rm -f dist/**/*.js(.)
    echo x >! new.txt`)('%s passes', (command) => {
    expect(ruleOf(command, 'agent')).toBe('allowed');
  });

  test.each([
    ['echo x >! ~/.zshrc', 'overwrite-outside'],
    ['tool &>! scans/1.pdf', 'irreplaceable'],
    ['{ tool; } >!scans/1.pdf', 'irreplaceable'],
    ['rm src/**/*.ts(.)', 'delete-source'],
    ['rm -r src/*(N)', 'delete-source'],
    ['for d (src tests) rm -rf $d', 'delete-source'],
    ['cat =(git reset --hard)', 'git-discard'],
    ['rm -r ${(f)"$(tool)"}', 'delete-unknown'],
    ["ls a*.js(e:'rm -r src':)", 'unparsable'],
  ])('%s is %s', (command, rule) => {
    expect(ruleOf(command, 'agent')).toBe(rule);
  });

  test('is not valid in a check, which bash runs', () => {
    expect(ruleOf('ls **/*.js(.)')).toBe('unparsable');
  });

  test('hides no later step, whatever precedes it', () => {
    const pieces = ['ls ', '*.js', '(.)', '(a|b)', ' =(', ')', 'for f ', '(x) ', '{ ', ' }', ';', '>!', ' a'];
    fc.assert(
      fc.property(textFrom(pieces), (text) => {
        expect(ruleOf(`${text}\ngit push -f`, 'agent')).not.toBe('allowed');
      }),
    );
  });
});

describe('PowerShell', () => {
  const judge = (command) => ruleOf(command, 'agent', { powershell: true });

  test.each(lines`
    npm test 2>&1 | Select-Object -Last 20
    Remove-Item -Recurse -Force dist, .\build -ErrorAction SilentlyContinue
    if (Test-Path dist) { Remove-Item dist\* -Recurse }
    Get-ChildItem -Recurse -Filter *.log | Remove-Item
    Get-ChildItem -Recurse -Directory -Filter __pycache__ | ForEach-Object { Remove-Item $_.FullName -Recurse }
    $out = 'dist'; ri $out -r
    Remove-Item src -Recurse -WhatIf
    Remove-Item Env:\DEBUG
    $env:CI = '1'; & "C:\Program Files\nodejs\npm.cmd" test > $null
    Get-Process | Where-Object { $_.CPU -gt 10 } | Format-Table @{n='a'; e={$_.Id}}
    @'⏎Remove-Item src⏎'@ | Set-Content src\new.ts
    Write-Output "git reset --hard" # rm -r src
    [math]::Round((1 + 2`)('%s passes', (command) => {
    expect(judge(command)).toBe('allowed');
  });

  test.each([
    ['git push --force', 'git-force-push'],
    ['Remove-Item -Rec -Fo -Path .\\src', 'delete-source'],
    ['cd src; del *', 'delete-source'],
    ['gci src -r -Include *.ts | ? { $_.Length } | rm', 'delete-source'],
    ['gci src | % { Remove-Item $_ }', 'delete-source'],
    ['try { REMOVE-ITEM dist,scans } catch {}', 'irreplaceable'],
    ["'x' | Out-File scans\\1.pdf", 'irreplaceable'],
    ['Copy-Item README.md -Destination scans/1.pdf', 'irreplaceable'],
    ["[IO.Directory]::Delete('scans', $true)", 'irreplaceable'],
    ['Remove-Item $env:USERPROFILE\\Documents', 'delete-outside'],
    ['Remove-Item (Get-Thing) -Recurse', 'delete-unknown'],
    ['Add-Content .Realcheck\\config.yaml x', 'run-state'],
    ['& .realcheck\\bin\\realcheck cancel', 'run-control'],
    ['Write-Host "$(git reset --hard)"', 'git-discard'],
    ["iex 'git reset --hard'", 'git-discard'],
    ['cmd /c rd /s /q src', 'delete-source'],
    ['Stop-Process -Name node', 'kills-agent'],
  ])('%s is %s', (command, rule) => {
    expect(judge(command)).toBe(rule);
  });

  test('text without a harmful word is never refused, however broken', () => {
    const pieces = [
      'Get-Item ',
      '$a',
      '=',
      ' ',
      "'",
      '"',
      '`',
      '(',
      ')',
      '{',
      '}',
      '@',
      '|',
      ';',
      ',',
      '\n',
      '#',
      '$(',
    ];
    fc.assert(
      fc.property(textFrom(pieces), (text) => {
        expect(judge(text)).toBe('allowed');
      }),
    );
  });
});

describe('where the agent can type into a running command', () => {
  const judge = (command) => ruleOf(command, 'agent', { takesTyping: true });

  test.each(lines`
    bash
    cd src && exec zsh -il
    env A=1 sh -s
    sudo -i
    python3
    node -i
    psql crm
    sqlite3 crm.db
    redis-cli -p 6380
    ssh host
    docker compose exec app bash
    bin/rails console`)('%s is refused', (command) => {
    expect(judge(command)).toBe('typed-input');
    expect(ruleOf(command, 'agent')).toBe('allowed');
  });

  test.each(lines`
    bash -lc 'npm test'
    bash --version; node -v; python3 -V; node --test
    python3 - <<EOF⏎print(1)⏎EOF
    echo ls | sh
    psql crm -tAc 'select 1'
    psql crm_test
    sqlite3 crm.db .tables
    redis-cli ping
    node bin/wizard.js
    npm run dev`)('%s passes', (command) => {
    expect(judge(command)).toBe('allowed');
  });
});
