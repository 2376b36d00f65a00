// Expanded words are plain strings. These private-use characters carry what plain text cannot.

/** Stands for text that is known only when the command runs. */
export const UNKNOWN = '\uE000';
/** Marks where the shell would split a word. */
export const SPLIT = '\uE001';
/** Starts a word that stands for a file holding the rest of the word: `<(command)`. */
export const INLINE_FILE = '\uE002';
/** Starts an output that stands for the file named by the rest, which is read only if a program cares. */
export const FILE_TEXT = '\uE003';
/** An input that the agent types later, out of the guard's sight. */
export const TYPED = `${UNKNOWN}\uE004`;
/** An output that would undo uncommitted changes: a file's committed text, or their diff. */
export const FROM_GIT = `${UNKNOWN}\uE005`;

/** Stands for a fresh temp folder, and for any other path whose loss is known to be harmless. */
export const SCRATCH = '/tmp/realcheck-scratch';
