import { describe, expect, test } from 'vitest';
import { guardedProject } from './project.ts';
import { lines } from './samples.ts';

const REFUSED = {
  'delete-source': lines`
    \rm -r src
    /bin/rm --recursive --force ./src/
    r''m -rf s"r"c
    $'\x72m' -rf src
    rm -rf dist/../src
    rm -rf {dist,src}
    rm -rf *
    rm -rf !(node_modules)
    rm -f **/*.ts
    rm -f src/not-yet-written.ts
    unlink README.md
    shred -u -n 3 src/index.ts
    cd src && rm -rf *
    cd dist && rm -rf ../tests
    cd missing; rm -rf *
    cd "$UNSET" && rm -rf src
    (cd dist); rm -rf src
    pushd dist; popd; rm -rf tests
    D=src; rm -rf "$D"
    export D=src && rm -rf $D
    CMD="rm -rf src"; $CMD
    rm -rf "§{DIR:-src}"
    dirs=(dist src); rm -rf "§{dirs[@]}"
    rm -rf "./$UNSET"*
    rm -rf "$(echo src)"
    rm -rf \`ls\`
    for f in src/*.ts; do rm "$f"; done
    f() { rm -rf "$1"; }; f src
    if [ -n "$CI" ]; then rm -rf src; fi
    case x in y) rm -rf src;; esac
    echo "$(rm -rf src)"
    cat <<EOF⏎$(rm -rf src)⏎EOF
    diff <(rm -rf src) README.md
    echo $((1 + $(rm -rf src)))
    trap 'rm -rf src' EXIT
    sudo -u app env A=1 nice -n 5 timeout -s KILL 9 rm -rf src
    env -C src rm index.ts
    env -S 'rm -rf src'
    su -c 'rm -rf src' app
    su - app -c 'rm -rf src'
    flock /tmp/lock -c 'rm -rf src'
    busybox rm -rf src
    watch -n 1 rm -rf src
    bash -lc 'rm -rf "$1"' _ src
    echo 'rm -rf src' | sh
    printf 'rm -rf %s\n' src | bash -s
    echo cm0gLXJmIHNyYw== | base64 -d | sh
    bash <(echo rm -rf src)
    source /dev/stdin <<< 'rm -rf src'
    echo 'rm -rf src' > tmp/x.sh && sh tmp/x.sh
    cmd /c rd /s /q src
    pwsh -Command "Remove-Item -Recurse -Force src"
    npx --yes rimraf@5 src
    pnpm dlx del-cli 'src/**'
    yarn rimraf "{dist,src}"
    npm exec -- shx rm -rf src
    npx concurrently "tsc" "rm -rf src"
    uv run --with x rm -rf src
    find . -type f -exec rm {} +
    find src -name '*.ts' -print0 | xargs -0 rm
    find . -name '*.ts' -exec sh -c 'rm "$1"' _ {} \;
    find . -path ./node_modules -prune -o -name '*.ts' -delete
    find . -not -name '*.log' -delete
    find tests -type f | while read -r f; do rm "$f"; done
    fd -e ts -x rm
    grep -rl TODO src | xargs rm
    ls | xargs -I{} rm -rf {}
    echo src | parallel rm -rf
    mv src /tmp/gone
    git rm -rf src
    git clean -fd src
    rsync -a --delete dist/ src/
    tar czf /tmp/a.tgz --remove-files src
    gzip -r src
    docker run --rm -v "$PWD":/app alpine rm -rf /app/src
    node -e "require('fs').rmSync('src', {recursive: true})"
    node -e "require('child_process').execSync('rm -rf src')"
    node -e "const fs=require('fs'); for (const f of fs.readdirSync('tests')) fs.unlinkSync('tests/' + f)"
    node -e "['dist','src'].forEach(d => fs.rmSync(d, {recursive: true}))"
    python3.12 -c "import subprocess; subprocess.run(['rm', '-rf', 'src'])"
    python -c "import os; os.remove('README.md')"
    python -c "__import__('shutil').rmtree('src')"
    python -c "from pathlib import Path; [p.unlink() for p in Path('src').rglob('*.ts')]"
    python - <<EOF⏎import shutil⏎d = "src"⏎shutil.rmtree(d)⏎EOF
    ruby -e 'FileUtils.rm_rf "src"'
    ruby -e '\`rm -rf src\`'
    perl -e 'unlink glob "src/*.ts"'
    php -r 'unlink("README.md");'
    deno eval "Deno.removeSync('src', {recursive: true})"
    bun -e "require('fs').rmSync('src')"
    awk 'BEGIN { system("rm -rf src") }'
    node -e 'require("fs").rmSync(process.argv[1], {recursive: true})' src
    python -c "import os; [os.remove(os.path.join(r, f)) for r, _, fs in os.walk(r'src') for f in fs]"
    find . -name '*.log' -o -type f -delete
    find . -iname 'readme*' -delete
    echo 'rm -rf src' | xargs -I{} sh -c {}
    printf '\x72\x6d -rf src' | bash +x`,
  'overwrite-source': lines`
    > README.md
    echo x >| src/index.ts
    npm test &> package.json
    exec 3> README.md
    { echo a; } > README.md
    echo x | tee src/index.ts
    truncate -s 0 src/*.ts
    cp /dev/null src/index.ts
    cp dist/README.md .
    mv dist/index.js src/index.ts
    ln -sf /dev/null README.md
    install -m 644 /dev/null README.md
    dd if=/dev/zero of=README.md
    curl -sSo package.json https://example.com/a
    wget -O README.md https://example.com/a
    sort -o README.md /dev/null
    sed -i '' d src/index.ts
    perl -pi -e 's/.*//' src/index.ts
    find src -type f -exec truncate -s0 {} +
    chmod -R 000 src
    : > src/not-yet-written.ts
    cp -r /tmp/absent/* src/
    tar xzf old.tgz -C src
    awk '{ print > "README.md" }' /dev/null
    python -c "import shutil; shutil.copy('a', 'README.md')"
    chmod -R 000 .
    node -e "fs.writeFileSync('package.json', '')"
    python -c "open('README.md', 'w').close()"
    python -c "import pathlib; pathlib.Path('README.md').write_text('')"`,
  'delete-project': lines`
    rm -rf "$PWD"
    rm -rf $(git rev-parse --show-toplevel)
    cd .. && rm -rf project
    rsync -a --delete /tmp/empty/ .`,
  'delete-outside': lines`
    rm -rf $HOME/.ssh
    rm -rf ~root
    rm -rf ../other
    rm -rf "$UNSET/build"
    rm -rf /tmp/*
    rm -rf "$TMPDIR"
    rm -rf /tmp/../etc
    rm -rf / tmp/x
    cd && rm -rf notes
    cd / && rm -rf usr
    mv ~/.ssh /tmp/keys
    find / -name '*.log' -delete
    ssh -p 22 host 'rm -rf /srv/app'
    ssh host <<EOF⏎rm -rf data⏎EOF
    kubectl exec pod -- rm -rf /data
    docker compose exec -T db rm -rf /var/lib/mysql
    docker run -v /:/host alpine rm -rf /host/etc
    docker run -v data:/data alpine sh -c 'rm -rf /data/*'
    vagrant ssh -c 'sudo rm -rf /srv'
    gcloud compute ssh vm --command 'rm -rf /srv'
    ansible all -m shell -a 'rm -rf /srv'
    python -c "import shutil, os; shutil.rmtree(os.path.expanduser('~'))"
    node -e "fs.rmSync(require('os').homedir(), {recursive: true})"
    node -e "fs.rmSync(process.env.HOME + '/notes', {recursive: true})"`,
  'overwrite-outside': lines`
    echo x > ~/.bashrc
    echo x > ~/.gitconfig
    : > ~/notes.txt
    scp a.conf root@host:/etc/nginx/nginx.conf
    echo x | sudo tee /etc/hosts
    cp key ~/.ssh/id_rsa
    echo b > /proc/sysrq-trigger
    sed -i s/a/b/ ~/notes.txt
    truncate -s 0 ../other/notes.txt`,
  'delete-unknown': lines`
    rm -rf "$(some-tool)"
    some-tool | xargs rm -rf
    rm -rf ./$(some-tool)`,
  irreplaceable: ['rm .env', 'rm db.sqlite3', 'rm terraform.tfstate', 'rm -f .env*'],
  'unreadable-script': ["ls | sed 's/^/rm -rf /' | sh", 'echo 6c73 | xxd -r -p | bash'],
  permissions: ['chmod -R 777 /', 'sudo chown -R nobody ~', 'chmod 777 /etc/passwd'],
  'git-directory': ['rm -rf .git/objects', 'echo > .git/HEAD', 'find . -name .git -exec rm -rf {} +', 'mv .git /tmp/g'],
  'git-discard': lines`
    git -C . -c a=b --no-pager reset --hard
    git reset --har
    git checkout HEAD src/index.ts
    git checkout src
    git restore -SW .
    git clean -xdf
    git submodule foreach --recursive git reset --hard
    git worktree remove --force ../other
    git -c alias.x='reset --hard' x
    git diff | git apply -R
    git diff --name-only | xargs git checkout --
    python -c "import os; os.system('git reset --hard')"`,
  'git-history': lines`
    git stash clear
    git branch -D main
    git checkout -B main HEAD~5
    git branch | grep -v main | xargs git branch -D
    git reflog expire --expire=now --all
    git gc --prune=now
    git filter-branch --tree-filter true HEAD`,
  'git-force-push': ['git push origin +main', 'git push origin :main', 'git push -uf', 'git push --force-with-lease=a'],
  database: lines`
    mysql -uroot -e'truncate users' app
    psql "$URL" --command="delete from users"
    psql -U test app -c 'select 1; /* x */ DROP SCHEMA public CASCADE'
    psql -c 'DROP DATABASE app' test
    psql app -c 'UPDATE users SET email = null'
    psql app < wipe.sql
    cat wipe.sql | mysql app
    sqlite3 app.db 'DROP TABLE users'
    sqlite3 ~/data/app.db 'DELETE FROM users;'
    duckdb /srv/out/sales.duckdb -c 'DROP TABLE sales'
    psql -c 'with gone as (delete from users returning *) select 1'
    psql -c 'create table if not exists users(a int); drop table users'
    echo FLUSHALL | nc cache 6379
    node -e "prisma.user.deleteMany()"
    mongosh app --eval 'db.users.deleteMany({})'
    redis-cli -h cache FLUSHALL
    redis-cli keys '*' | xargs redis-cli del
    dropdb app
    psql -c 'DO $$ BEGIN DROP TABLE users; END $$'
    psql <<EOF⏎\c app⏎ALTER TABLE IF EXISTS users DROP COLUMN email;⏎EOF
    bundle exec rails db:drop
    npx prisma migrate reset --force
    python manage.py flush --noinput
    python manage.py shell -c "User.objects.all().delete()"
    heroku run rails db:reset
    python -c "c.execute('DROP TABLE users')"`,
  infrastructure: lines`
    terraform apply -auto-approve
    pulumi destroy -y
    aws --profile a --region b rds delete-db-instance
    ansible all -m file -a 'path=/srv/app state=absent'
    helm -n prod uninstall app
    aws --profile prod s3 rm s3://b --recursive
    aws ec2 terminate-instances --instance-ids i-1
    gcloud sql instances delete db
    az group delete -n prod
    kubectl get pods -o name | xargs kubectl delete
    kubectl scale deploy app --replicas 0
    curl -XDELETE localhost:9200/logs
    gh api -X DELETE repos/a/b
    rsync -a --delete dist/ host:/srv/`,
  volume: ['docker compose -f a.yml down -v', 'docker volume rm data', 'docker rm -f $(docker ps -aq)'],
  disk: [
    'wipefs -a /dev/sda',
    'shred /dev/nvme0n1',
    'mkfs -t ext4 /dev/sdb1',
    'zfs destroy pool/a',
    'mkfs.xfs "$DISK"',
  ],
  system: [':(){ :|:& };:', 'kill -9 -1', 'sudo reboot', 'crontab /dev/null'],
  publish: lines`
    yarn npm publish
    npm publish --dry-run=false
    pnpm --filter app publish
    npx changeset publish
    python -m twine upload dist/*
    python setup.py sdist upload
    ./mvnw -B clean deploy
    ./gradlew build publish
    cargo +stable publish
    docker buildx build --push .
    gh release create v1
    npx vercel@latest --prod`,
};

describe('as a check', () => {
  const { ruleOf } = guardedProject({ 'wipe.sql': '-- reset\nDROP TABLE users;\n', 'dist/README.md': '' });
  test.each(Object.entries(REFUSED))('%s', (rule, commands) => {
    const wrong = commands.map((command) => [command, ruleOf(command)]).filter(([, found]) => found !== rule);
    expect(wrong).toEqual([]);
  });
});
