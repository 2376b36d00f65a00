/** What a command does to a path. */
export type Effect =
  | 'delete'
  /** Takes the path away, but keeps what it holds. */
  | 'rename'
  /** May also create the file. */
  | 'overwrite'
  | 'edit'
  /** Leaves nothing usable in a file that is there. */
  | 'blank'
  /** Loses no text. Making a folder and changing a mode count too. */
  | 'append';

export const removes = (effect: Effect): boolean => effect === 'delete' || effect === 'rename';
