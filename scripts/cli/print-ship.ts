import type { Project } from '../../src/project/paths.ts';
import { homeOfShip, resultOf, type Shipment } from '../../src/ship/shipment.ts';
import { describeShipment } from '../../src/ship/wording.ts';
import { openWorkspace, type Workspace } from '../../src/ship/workspace.ts';
import { errorCode } from '../../src/system/errors.ts';
import type { JsonOption } from './options.ts';
import { print, printResult, warn } from './print.ts';

/** The project's working tree, or the one that holds the ship with this ID. With `--json`, progress goes to stderr. */
export function workspaceOf(project: Project, { json }: JsonOption, shipId?: string): Workspace {
  return openWorkspace(shipId === undefined ? project : homeOfShip(project, shipId), (line) => {
    try {
      (json ? warn : print)(line);
    } catch (error) {
      // `ship | head` must not stop between a commit and its verification.
      if (errorCode(error) !== 'EPIPE') throw error;
    }
  });
}

export function printShipment(shipment: Shipment, { json }: JsonOption): void {
  printResult(json, resultOf(shipment), describeShipment(shipment));
}
