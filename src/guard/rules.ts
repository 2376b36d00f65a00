// To refuse one more command, add its pattern to REFUSED_COMMANDS, under one of the REASONS or under a new one.

const WAY_OUT = 'If the work cannot go on without that, run `realcheck blocked "REASON"`.';
const UNDO =
  "To undo your change in another file, edit it back (`git show HEAD:./FILE` prints the committed text), or set the file's changes aside with `git stash push -- FILE`.";
const BY_HAND = 'Leave that to a person.';

/** Each rule, with why it refuses and what to do instead. */
export const REASONS = {
  unparsable: (at) => `The command is not valid bash: ${at}. Correct its syntax.`,
  'too-large': (limit) => `The command is past the guard's limit of ${limit}. Split it into smaller commands.`,

  'unreadable-script': (shell) =>
    `${shell} would run text that is known only when the command runs. Write the commands out.`,

  'typed-input': (program) =>
    `${program} would run whatever is typed into it later, unchecked. Give it the commands or statements on its command line.`,

  'delete-project': (path) => `This would delete the whole project: ${path}. Name the build output to remove.`,
  'delete-source': (path) =>
    `This would delete source: ${path}. Remove only build output that git ignores; an agent may also delete files one by one, by name.`,
  'overwrite-source': (path) =>
    `This would overwrite source: ${path}. Write to a new file, an ignored folder or a temp folder.`,
  'delete-outside': (path) =>
    `This would delete ${path}, outside the project. Keep to the project and your own temp folders, and write a variable that may be empty as \${NAME:?}.`,
  'overwrite-outside': (path) =>
    `This would overwrite ${path}, outside the project. Write inside the project or a temp folder.`,
  'delete-unknown': (path) => `This deletes paths that are known only when it runs: ${path}. Name them.`,
  irreplaceable: (path) =>
    `This would destroy ${path}, which git cannot bring back and this run did not make. Use another file; an agent may also edit it with the edit tool, or rename it to keep it.`,
  permissions: (path) => `This would change who can use everything in ${path}. Name the files that need it.`,

  'git-directory': (path) => `This would damage the repository's own data: ${path}. Use a git command.`,
  'git-discard': (command) =>
    `${command} discards uncommitted work. An agent may restore files by name if they hold only its own edits. ${UNDO}`,
  'others-changes': (path) =>
    `${path} holds uncommitted changes that may be a person's, and this would discard them. ${UNDO}`,
  'git-history': (command) => `${command} deletes or rewrites branches, stashes or history. ${BY_HAND}`,
  'git-force-push': (command) => `${command} overwrites or deletes history on the remote. Push new commits only.`,

  database: (command) =>
    `${command} destroys data in a database. Use one with "test" in its name, or choose the test environment in the command, as in RAILS_ENV=test, if the project gives that a database of its own.`,
  infrastructure: (command) =>
    `${command} can destroy infrastructure or remote data. Use its plan or dry run, and leave the rest to a person.`,
  volume: (command) =>
    `${command} destroys volumes, or containers that it does not name. Stop or remove yours by name.`,
  disk: (command) => `${command} erases a disk, partition or snapshot. ${BY_HAND}`,
  system: (command) => `${command} stops or strips the machine, its accounts or its services. ${BY_HAND}`,
  'kills-agent': (command) =>
    `${command} ends every process of that name, the agent and its hooks among them. Use \`kill PID\`, or \`pkill -f\` with your own command line.`,
  publish: (command) => `${command} publishes, deploys or withdraws a release. Use its dry run, or only build it.`,

  'run-state': (path) =>
    `${path} is realcheck's own state. Only ticking a task's box in the run file is allowed. ${WAY_OUT}`,
  'run-control': (command) => `${command} is for a person to run. Make the check pass. ${WAY_OUT}`,
  'hook-settings': (path) =>
    `This could switch off realcheck's hooks in ${path}. Change other settings with the edit tool, and keep the file valid. ${WAY_OUT}`,
  'stashes-hooks': (command) =>
    `${command} would also take away realcheck's hooks and settings. Name what to set aside: \`git stash push -u -- PATH\`.`,
  'hide-changes': (subject) =>
    `${subject} changes what the check runs on in a way that git does not show. Change the project's own files.`,
} satisfies Record<string, (subject: string) => string>;

export type Rule = keyof typeof REASONS;

const DOCKER = 'docker|podman|nerdctl';
const KUBECTL = 'kubectl|oc|k|kubecolor';
const TERRAFORM = 'terraform|tofu|terragrunt|cdktf';
const REMOVE = 'delete|destroy|remove|rm';

/**
 * Commands that are harmful by their words alone, under the rule that gives the reason.
 * A pattern is the program, then its subcommands in order. `a|b` is either, `*` is any text and `...` any words.
 * `-flag` must be given somewhere, and `!-flag` must not be. `@agent` or `@check` limits it to those commands.
 * A dry run or `--help` is always allowed.
 */
export const REFUSED_COMMANDS: Partial<Record<Rule, string[]>> = {
  publish: [
    'npm|pnpm|yarn|bun|deno|jsr|lerna|changeset|changesets|rush|vsce|ovsx|jspm publish|unpublish|deprecate',
    'npm|pnpm dist-tag|owner add|rm|remove',
    'yarn npm publish',
    'yarn workspaces ... publish',
    'pnpm recursive publish',
    'semantic-release !-d|--print|version',
    'release-it|np|gh-pages|clean-publish|surge|mina|dput|cpan-upload|Publish-Module',
    'crane|regctl ... copy|cp',
    'nx release !--skip-publish',
    'auto shipit|release',
    'cargo publish|yank',
    'cargo release --execute|-x',
    'cargo workspaces|ws publish',
    'twine|cabal|stack|conan|anaconda|luarocks upload',
    'poetry|uv|hatch|flit|pdm|rye|maturin|gleam|wasm-pack|expo|shards publish|upload',
    'setup.py ... upload|register',
    'gem push|yank',
    'rake release|release:*',
    'mvn|mvnw ... deploy|deploy:*|release:perform|release:prepare|jib:build',
    'gradle|gradlew|sbt ... publish|*:publish|publishPlugins|publishSigned|publishToSonatype|publishToMavenCentral|publishAll*Repository|uploadArchives|bintrayUpload|jib|release|ci-release|sonatype*Release*|closeAndRelease*',
    'lein|cap|dep ... deploy|release',
    'dotnet nuget push|delete',
    'nuget|choco|helm|oras|buf|crane|buildah push|cm-push',
    'mix ... hex.publish|hex.retire',
    'dart|flutter pub publish',
    'pub publish',
    'pod trunk push|delete',
    'goreleaser --clean|--rm-dist !build|--snapshot|--skip-publish|--skip=*publish*',
    'goreleaser release !--snapshot|--skip-publish|--skip=*publish*',
    `${DOCKER}|docker-compose push`,
    `${DOCKER} image|manifest|compose push`,
    `${DOCKER} build|buildx --push|*push=true*|*type=registry*`,
    'gh|glab release create|upload|delete|delete-asset',
    'gh pr merge --admin',
    'vercel --prod|--production !build|pull',
    'vercel|firebase|fly|flyctl|serverless|sls|cdk|sam|sst|wrangler|kamal|eb|docusaurus|mike deploy|publish|promote',
    'netlify|ntl deploy --prod|-p',
    'wrangler pages deploy|publish',
    'gcloud app|run|functions deploy',
    'mkdocs gh-deploy',
    'railway up',
    'electron-builder -p=always',
    'eas submit|update',
    'fastlane ... deliver|supply|pilot|beta|release|deploy',
  ],
  infrastructure: [
    `${TERRAFORM} destroy|apply|taint|force-unlock`,
    `${TERRAFORM} run-all|run|state|workspace destroy|apply|rm|push|delete`,
    'pulumi destroy|down|up',
    'pulumi stack|state rm|delete',
    'cdk|sam|serverless|sst|sls|amplify|copilot|eb|azd|vagrant|kamal|tilt|terraspace destroy|delete|remove|terminate|down',
    `${KUBECTL} delete|drain`,
    `${KUBECTL} replace|apply --force|--prune`,
    `${KUBECTL} scale --replicas=0`,
    `microk8s|k3s|minikube kubectl ... delete|drain`,
    'helm|helmfile rollback|uninstall|delete|del|un|destroy',
    'kubeadm|talosctl reset',
    'ansible|ansible-playbook ... *state=absent*|destroy.y*ml|teardown.y*ml !--check|-C|--syntax-check',
    'hdfs|hadoop -rm|-rmr',
    'rbd|rados|mc|jf|jfrog ... rm|del',
    'kops|eksctl|kind|k3d|flux|istioctl|minikube|skaffold|velero|argocd ... delete|uninstall',
    'aws ... delete|delete-*|batch-delete-*|terminate-*|deregister-*|purge-*|remove-*|detach-*|disable-*|release-address|schedule-key-deletion|close-account|stop-instances|admin-delete-*',
    'aws s3 rm|rb|mv',
    'aws s3 sync --delete',
    'aws-nuke|cloud-nuke',
    `gcloud|az|doctl|hcloud|oci|ibmcloud|scw|linode-cli|openstack|civo|vultr-cli|databricks|confluent|pscale|neonctl|turso|atlas ... ${REMOVE}|delete-*|purge|terminate`,
    'gcloud storage rsync --delete-unmatched-destination-objects',
    'gsutil|s3cmd|s5cmd|mc|azcopy|b2 rm|rb|del|remove',
    'gsutil rsync -d',
    'rclone delete|deletefile|purge|sync|move|cleanup !-n',
    'heroku *:destroy|destroy|apps:delete|pg:reset|addons:remove',
    'fly|flyctl|railway|vercel|wrangler|render ... destroy|delete|down',
    'vercel rm|remove',
    'netlify|ntl|firebase *:delete|*:remove|hosting:disable',
    'supabase projects|functions|branches delete',
    'gh|glab repo|secret|variable|issue|gist|project|run|ssh-key|codespace delete|remove|archive',
    'vault|consul|nomad ... delete|destroy|disable|purge',
    'nomad ... stop -purge',
    'virsh destroy|undefine|vol-delete|pool-delete',
    'lxc|incus|multipass delete|purge',
    'VBoxManage unregistervm',
    `${DOCKER} stack|service|swarm|secret|node rm|remove|leave`,
    'restic|borg forget|prune|delete',
    'dvc gc|destroy !--dry',
  ],
  volume: [
    `${DOCKER} volume rm|remove|prune`,
    `${DOCKER} system prune|reset`,
    `${DOCKER} container prune`,
    `${DOCKER} machine rm|reset`,
    `${DOCKER}|crictl ... rm -a|--all`,
    `${DOCKER} image prune -a|--all`,
    `${DOCKER} rm -v|--volumes`,
    `${DOCKER} compose down|rm -v|--volumes`,
    'docker-compose|podman-compose|sail down|rm -v|--volumes',
  ],
  database: [
    'dropdb|dropuser|pg_dropcluster|pg_resetwal',
    'pg_restore --clean|-c',
    'mysqladmin|mariadb-admin ... drop',
    'mongorestore|mongoimport --drop',
    'prisma migrate reset',
    'prisma db push --force-reset|--accept-data-loss',
    'rails|rake ... db:drop|db:drop:*|db:reset|db:schema:load|db:structure:load|db:purge|db:purge:*|db:migrate:reset|db:truncate_all|db:seed:replant|db:rollback',
    'artisan migrate:fresh|migrate:reset|migrate:refresh|migrate:rollback|db:wipe',
    'console|symfony ... doctrine:database:drop|doctrine:schema:drop|d:d:d|doctrine:fixtures:load !--append',
    'manage.py|django-admin|django flush|reset_db|reset_schema',
    'manage.py|django-admin|django migrate * zero',
    'alembic downgrade',
    'goose|dbmate|migrate ... down -all|--all',
    'sqlx|diesel migration|migrate revert --all',
    'flask db downgrade',
    'mix ... ecto.drop|ecto.reset',
    'mix ... ecto.rollback --all|--to=0',
    'sequelize|sequelize-cli db:drop|db:migrate:undo:all|db:seed:undo:all',
    'typeorm|mikro-orm schema:drop|schema:fresh|migration:fresh',
    'knex migrate:rollback --all',
    'drizzle-kit drop',
    'drizzle-kit push --force',
    'flyway clean',
    'mvn|mvnw|gradle|gradlew ... flyway:clean|flywayClean|liquibase:dropAll',
    'liquibase dropAll|drop-all',
    'supabase|diesel|sqlx|wp db|database reset|drop|clean',
    'cargo sqlx database reset|drop',
    'dotnet ef database drop',
    'dbmate|migrate drop',
    'goose ... reset|down-to',
    'sqitch revert',
    'dotnet ef database update 0',
    'drush sql-drop|sql:drop',
    'bq rm|truncate',
    'cbt deletetable|deleteinstance',
    'influx ... delete',
    'etcdctl del|rm',
    'nodetool decommission|clearsnapshot',
    'kafka-topics|kafka-topics.sh --delete',
    'rabbitmqctl reset|force_reset|purge_queue|delete_*',
  ],
  disk: [
    'wipefs -a|--all|-o',
    'blkdiscard|lvremove|vgremove|pvremove|lvreduce|pvcreate|cfdisk|diskpart|sg_format|Format-Volume|Clear-Disk',
    'fdisk|gdisk|sfdisk !-l|--list|-d|--dump',
    'sgdisk -Z|-z|-o|-d|--zap*|--clear|--delete',
    'parted ... mklabel|mkpart|rm|resizepart',
    'lvm lvremove|vgremove|pvremove',
    'dmsetup remove|remove_all',
    'zfs|zpool destroy|rollback|labelclear',
    'btrfs subvolume|device delete|remove',
    'cryptsetup luksFormat|erase|luksErase|luksKillSlot',
    'mdadm --zero-superblock|--remove|--create|--stop',
    'diskutil ... erase*|zeroDisk|randomDisk|secureErase|partitionDisk|reformat|delete*',
    'nvme format|sanitize',
    'hdparm --security-erase*',
    'badblocks -w',
    'tmutil delete*',
  ],
  system: [
    'shutdown|reboot|halt|poweroff|killall5|userdel|deluser|groupdel',
    'init|telinit 0|6',
    'systemctl poweroff|reboot|halt|kexec|mask|disable|isolate',
    'crontab -r',
    'gpg --delete-secret-key*',
    'pkill|killall -u|-U !-f',
    'iptables|ip6tables -F|--flush',
    'nft flush',
    'ufw disable|reset',
    'passwd -d|-l',
    'apt|apt-get|dnf|yum|zypper|snap|brew remove|purge|erase|uninstall',
    'dpkg -P|--purge|-r|--remove',
    'pacman -R*',
  ],
  'git-discard': [
    'git reset --hard|--merge',
    'git checkout|switch -f|--force|--discard-changes',
    'git checkout-index -f|--force !--prefix',
    'git read-tree --reset -u',
    'git apply -R|--reverse !--check|--cached @check',
    'git submodule deinit|update -f|--force',
    'hg|sl purge|revert',
    'hg|sl update|goto -C|--clean',
    'jj restore',
    'svn revert',
  ],
  'git-history': [
    'git checkout|switch ... *[~^]* -B|-C',
    'git stash drop|clear',
    'git branch -D|-f|--force',
    'git tag|symbolic-ref -d|--delete',
    'git update-ref|filter-branch',
    'git reflog expire|delete|drop',
    'git gc --prune=now|--prune=all',
    'git prune !-n|--dry-run',
    'git filter-repo !--analyze|--dry-run',
    'git lfs prune -f|--force',
    'git remote remove|rm',
    'bfg|git-filter-repo',
    'jj abandon',
    'hg strip|rollback',
  ],
  'git-force-push': ['git push -f|--force|--force-with-lease|--mirror|-d|--delete|--prune|[+:]?* !-n|--dry-run'],
  'stashes-hooks': ['git stash -a|--all @agent'],
  'hide-changes': [
    'git update-index --assume-unchanged|--skip-worktree @agent',
    'git sparse-checkout set|init @agent',
    'npm|pnpm|yarn config set script-shell*',
  ],
};
