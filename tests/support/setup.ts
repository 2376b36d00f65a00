import fc from 'fast-check';
import { afterAll } from 'vitest';
import { removeSandboxes } from './sandbox.ts';

fc.configureGlobal({ seed: Number(process.env.TEST_SEED ?? 1) });
afterAll(removeSandboxes);
