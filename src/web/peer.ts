import fs from 'node:fs';
import type { Socket } from 'node:net';
import { orAbsent } from '../system/lenient-files.ts';

const SOCKET_TABLES = ['/proc/net/tcp', '/proc/net/tcp6'];
/** The tables write an address backwards in hex, so any in 127.0.0.0/8 ends in 7F, even when mapped into IPv6. */
const onLoopback = (port = 0): string => `7F:${port.toString(16).toUpperCase().padStart(4, '0')}`;

/** Only Linux has these tables. */
function rowsOf(table: string): string[][] {
  const text = orAbsent(() => fs.readFileSync(table, 'utf8')) ?? '';
  return text.split('\n').map((line) => line.trim().split(/\s+/));
}

/** Whether the system says that the other end of a loopback connection belongs to another user. */
export function isAnotherUser({ remotePort, localPort }: Socket): boolean {
  const [from, to] = [onLoopback(remotePort), onLoopback(localPort)];
  // Root counts as the owner: it can read the files anyway, and it forwards ports into containers and WSL.
  return SOCKET_TABLES.flatMap(rowsOf).some(
    ([, local, remote, , , , , uid]) =>
      local?.endsWith(from) && remote?.endsWith(to) && Number(uid) !== 0 && Number(uid) !== process.getuid?.(),
  );
}
