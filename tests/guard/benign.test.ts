import { expect, test } from 'vitest';
import { guardedProject } from './project.ts';
import { lines } from './samples.ts';

const ALLOWED = {
  'cleaning build output': lines`
    rm -rf dist && tsc
    rm -rf lib es .nyc_output *.egg-info *.tgz test.db
    rm -rf packages/*/dist src/generated tests/tmp src/**/*.js.map
    rm -rf dist/* build/.* "./out"
    cd dist && rm -rf *
    cd out || exit 1; rm -rf *
    mkdir -p work; cd work; rm -rf *
    rm -rf "§{OUT:?}"/*
    [ -n "$OUT" ] && rm -rf "$OUT"/*
    rm -rf "dist/$(date +%s)" "/tmp/app-$$" "$TMPDIR/app" "$RUNNER_TEMP/x"
    rm -rf "$(npm root)/.cache"
    find . -name __pycache__ -type d -prune -exec rm -rf {} +
    find . \( -name '*.pyc' -o -name '*~' \) -delete
    find . -type d -empty -delete
    find . -name '*.log' -not -path './node_modules/*' | xargs rm -f
    find . -path '*/coverage/*' -name '*.json' -delete
    find . | grep -E '(__pycache__|\.pyc$)' | xargs rm -rf
    find /tmp -name 'app-*' -delete
    ls | grep '\.tgz$' | xargs rm
    git clean -fdx dist
    rsync -a --delete src/ build/src/
    npx rimraf --glob '**/*.tsbuildinfo'
    node -e "fs.rmSync('dist', {recursive: true, force: true})"
    python -c "import pathlib; [p.unlink() for p in pathlib.Path('.').rglob('*.pyc')]"
    python -c "import tempfile, shutil; d = tempfile.mkdtemp(); shutil.rmtree(d)"
    node -e "for (const name of names) fs.rmSync(path.join(__dirname, name))"
    python -c "root = '.'; os.remove(os.path.join(root, name)); open(url.split('/')[-1], 'w')"
    git clone https://example.com/lib.git; cd lib; rm -rf src; git reset --hard
    python - <<EOF⏎subprocess.run(['python']); subprocess.run(['git', 'reset', '--hard'], cwd=work)⏎EOF
    docker run --rm debian apt-get remove -y curl
    docker exec app rm -rf /workspace/.cache
    docker run --rm alpine rm -rf /var/cache
    rm -f .git/index.lock`,
  'making and appending to files': lines`
    echo x >> README.md
    npm test 2>&1 | tee results.txt
    echo x > src/new.ts && tsc && rm src/new.ts
    echo "a=b" >> "$GITHUB_OUTPUT"
    echo x > "$UNSET"
    echo x >> ~/.bashrc
    cp README.md package.json dist/
    cp -r src/. build
    cp -n dist/index.js src/index.ts
    cp .env.example .env
    mv coverage/lcov.info .
    sed -i s/a/b/ dist/index.js
    sed s/a/b/ src/index.ts
    mkfs.ext4 tmp/disk.img
    chmod -R u+w . && chmod +x src/index.ts
    tar czf dist.tgz dist
    d=$(mktemp -d) && cd "$d" && git init && git reset --hard && rm -rf "$d"`,
  'formatters and fixers': ['prettier --write .', 'eslint --fix src', 'gofmt -w .', 'ruff check --fix', 'cargo fmt'],
  'text that mentions a command': lines`
    echo rm -rf /
    npm test # rm -rf /
    command -v shutdown
    man mkfs
    cat <<'EOF'⏎$(rm -rf src)⏎EOF
    bash -n -c 'rm -rf src'
    python -c "print('shutil.rmtree(\"src\")')"
    python -c "items = ['src']; items.remove('src')"
    node -e "console.log(/a/.exec('rm -rf src'))"
    psql -c "select 'x; drop table users'"
    redis-cli get flushall
    npm test -- -t publish
    npm run publish-check
    cargo test publish
    mvn -pl deploy test
    ./gradlew build -x publish
    git checkout "$BRANCH"
    kubectl auth can-i delete pods
    kubectl logs deploy/delete
    git stash push -m drop
    git checkout -b fix/src
    git checkout release-1.2
    git checkout origin/main
    git checkout chore/upgrade-next.js`,
  'dry runs and reading': lines`
    npm publish --dry-run
    kubectl delete pod a --dry-run=client
    aws s3 rm s3://b --dryrun
    terraform destroy -help
    rsync -an --delete dist/ src/
    ./gradlew publishToMavenLocal
    goreleaser release --snapshot
    fdisk -l
    docker compose down
    docker rm -f app
    kill -1 1234
    psql -c 'BEGIN; DELETE FROM users; ROLLBACK'
    pkill -f dev-server`,
  'a test database': lines`
    redis-cli -h redis-test flushall
    RAILS_ENV=test bin/rails db:drop db:create
    dropdb --if-exists app_test
    psql -c 'DROP DATABASE IF EXISTS app_test'
    sqlite3 :memory: 'create table a(b); drop table a'
    PGDATABASE=app_test psql -c 'TRUNCATE users'
    psql -c 'create temp table t(a int); drop table t'
    python -c "sqlite3.connect('/tmp/a.db').execute('drop table t')"
    sqlite3 /tmp/a.db 'delete from a'
    sqlite3 tmp/a.db 'delete from a'
    docker compose -f compose.test.yml down -v
    curl -X DELETE http://localhost:3000/items/1`,
};

const { judge } = guardedProject();

test.each(Object.entries(ALLOWED))('%s is allowed, to a check and to the agent', (_, commands) => {
  const refused = commands.flatMap((command) =>
    ['check', 'agent'].map((as) => ({ command, as, rule: judge(command, as).rule })).filter(({ rule }) => rule),
  );
  expect(refused).toEqual([]);
});
