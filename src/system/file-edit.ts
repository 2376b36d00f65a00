export interface Replacement {
  from: string;
  to: string;
}

/** What an edit tool is about to do to one file, whatever the host. The path is absolute. */
export type FileEdit = { path: string } & (
  | { kind: 'write'; content: string }
  | { kind: 'replace'; replacements: Replacement[] }
  | { kind: 'delete'; moves?: true }
);
