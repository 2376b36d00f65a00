import { findProject, type Project } from '../../src/project/paths.ts';
import { homeOfShip, resultOf, type Shipment } from '../../src/ship/shipment.ts';
import { describeShipment } from '../../src/ship/wording.ts';
import { openWorkspace, type Workspace } from '../../src/ship/workspace.ts';
import { errorCode } from '../../src/system/errors.ts';
import { print, printJson, warn } from './print.ts';

export interface JsonOption {
  json?: boolean;
}

/** With `--json`, progress goes to stderr. */
export function workspaceAt(project: Project, { json }: JsonOption): Workspace {
  return openWorkspace(project, (line) => {
    try {
      (json ? warn : print)(line);
    } catch (error) {
      // `ship | head` must not stop between a commit and its verification.
      if (errorCode(error) !== 'EPIPE') throw error;
    }
  });
}

/** The working tree that holds the ship with this ID, or without one the current one. */
export function workspaceHere(options: JsonOption, shipId?: string): Workspace {
  const here = findProject(process.cwd());
  return workspaceAt(shipId === undefined ? here : homeOfShip(here, shipId), options);
}

export function printShipment(shipment: Shipment, { json }: JsonOption): void {
  if (json) printJson(resultOf(shipment));
  else print(describeShipment(shipment));
}
