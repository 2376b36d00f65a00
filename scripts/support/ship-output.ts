import { clean } from '../../src/output/clean.ts';
import { openWorkspace, type Workspace } from '../../src/ship/repo/workspace.ts';
import { resultOf, type Shipment } from '../../src/ship/shipment.ts';
import { describeOutcome } from '../../src/ship/wording.ts';
import { errorCode } from '../../src/store/errors.ts';
import { findProject } from '../../src/store/project.ts';
import { print, printJson, warn } from './print.ts';

export interface JsonOption {
  json?: boolean;
}

/** With `--json`, progress goes to stderr. */
export function workspaceHere({ json }: JsonOption): Workspace {
  return openWorkspace(findProject(process.cwd()), process.env, (line) => {
    try {
      (json ? warn : print)(clean(line));
    } catch (error) {
      // `ship | head` must not stop between a commit and its verification.
      if (errorCode(error) !== 'EPIPE') throw error;
    }
  });
}

export function printShipment(shipment: Shipment, { json }: JsonOption): void {
  if (json) printJson(resultOf(shipment));
  else print(clean(describeOutcome(shipment)));
}
