import { describe, expect, test } from 'vitest';
import { guardedProject } from './project.ts';
import { lines } from './samples.ts';

const EXPECTED = {
  publish: lines`
    ansible-galaxy collection publish a.tar.gz
    opam publish
    npx @scope/tool@1.2.3 publish
    sbt +publishSigned
    mill core.publish
    bazel run //app:push
    just deploy:prod
    huggingface-cli upload me/model .
    ko build --push ./cmd/app
    buildctl build --output type=image,name=a,push=true
    skopeo copy docker-archive:a.tar docker://registry.example.com/a:1
    rustup run stable cargo publish`,
  infrastructure: lines`
    juju destroy-model main
    celery -A app purge -f
    govc vm.destroy web
    rancher cluster rm main
    cloudfiles rm s3://bucket/a
    timeshift --delete-all
    chamber exec app -- terraform destroy
    sops exec-env secrets.yaml 'terraform destroy'`,
  database: lines`
    atlas schema clean --auto-approve
    airflow db reset -y
    npx payload migrate:fresh
    yoyo rollback --all
    spark-sql -e 'DROP TABLE sales'
    echo 'DROP TABLE users;' | rails dbconsole
    heroku pg:psql -c 'DROP TABLE users'
    echo 'DROP TABLE users;' | python manage.py dbshell`,
  disk: ['nwipe /dev/sda', 'ddrescue /dev/zero /dev/nvme0n1'],
  'delete-source': ['proxychains4 rm -rf src', 'cmake -E remove_directory src'],
  allowed: lines`
    todo delete 1
    notes purge
    ./target/debug/app destroy
    node bin/app.js publish
    python -m app.cli purge
    vite-node scripts/a.ts delete
    kubeconform deploy
    pytest delete
    swift run app delete 1
    java -jar target/app.jar delete 1
    npx knex migrate:make drop_users
    npx hygen component DeleteButton
    gcloud deploy releases list
    aws --endpoint-url http://localhost:4566 s3 rm s3://bucket/a
    yarn config delete proxy
    ng generate component delete-button
    lefthook run pre-push
    ./gradlew :publish:assemble publishToMavenLocal
    dotnet publish -c Release
    ko build --push=false ./cmd/app
    skopeo copy docker://example.com/a oci:out
    opam publish --dry-run
    rustup component remove clippy
    airflow db reset --env test
    squawk drop.sql; sqlformat drop.sql
    apt-get install -y git fdisk
    cowsay 'rm -rf src'
    tldr rm -rf src
    smartctl -a /dev/sda`,
};

const { ruleOf } = guardedProject({
  'package.json': { name: 'app', bin: { todo: 'bin/app.js' } },
  'pyproject.toml': '[project.scripts]\nnotes = "app.cli:main"\n',
  'deploy/app.yaml': '',
  'drop.sql': 'DROP TABLE users;\n',
});

describe.each(['check', 'agent'])('a tool without a rule, as %s', (as) => {
  test.each(Object.entries(EXPECTED))('%s', (rule, commands) => {
    const wrong = commands.map((command) => [command, ruleOf(command, as)]).filter(([, found]) => found !== rule);
    expect(wrong).toEqual([]);
  });
});
