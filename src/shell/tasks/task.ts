/** Gives a file's text by its absolute path. */
export type ReadFile = (file: string) => string | undefined;

/** One call of a program that runs the project's tasks, such as make or npm. */
export interface TaskCall {
  program: string;
  args: string[];
  cwd: string;
  read: ReadFile;
}

/** Shell text that such a call runs. */
export interface Task {
  text: string;
  cwd: string;
  kind: 'make target' | 'package script';
  name: string;
}
