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
