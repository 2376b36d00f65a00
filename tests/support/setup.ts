import path from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';
import { noClients, removeSandboxes } from './sandbox.ts';

// Some tests pass on this process's PATH.
if (!process.env.PATH?.startsWith(noClients)) process.env.PATH = [noClients, process.env.PATH].join(path.delimiter);
fc.configureGlobal({ seed: Number(process.env.TEST_SEED ?? 1) });
afterAll(removeSandboxes);
