import { runCheck } from '../check/run-check.ts';
import { createCheckout } from '../checkout/checkout.ts';
import { loadSnapshot, originalCopy, readOriginal } from '../git/snapshot.ts';
import type { CheckRecord, Run } from '../run/schema.ts';
import type { Project } from '../store/project.ts';
import { toCheckRecord } from './realcheck-gate.ts';

/** A remark is not worth copying more. */
const MAX_DIRTY_FILES = 2000;

/** How the check stood before an always-on turn, worked out on its first failure. Null when that cannot be known. */
export async function lateBaseline(project: Project, { snapshot: id, check }: Run): Promise<CheckRecord | null> {
  const snapshot = id ? loadSnapshot(project, id) : null;
  if (!snapshot || !check) return null;
  const { top, head, files } = snapshot.tree;
  const dirty = Object.entries(files);
  const isWhole = dirty.every(([file, { id }]) => id === null || originalCopy(snapshot, file));
  if (!isWhole || dirty.length > MAX_DIRTY_FILES) return null;
  const overlay = new Map(Object.keys(files).map((file) => [file, readOriginal(snapshot, file)]));
  const checkout = createCheckout({
    top,
    commit: head,
    overlay,
    borrow: true,
    copyIgnored: true,
    toolchain: check.toolchain,
  });
  try {
    const result = await runCheck({ ...check, cwd: checkout.locate(check.cwd) }, { extraEnv: checkout.env });
    if (result.ending.kind !== 'exit' || result.ending.code === 127) return null;
    // A copy may run other tests than the live tree does, so its counts must accuse nobody.
    return { ...toCheckRecord(result, 0, null), counts: null };
  } finally {
    checkout.dispose();
  }
}
