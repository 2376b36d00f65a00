import { packagePath } from '../../../project/package.ts';
import type { Adapter } from '../adapter.ts';
import { withPreload } from './node-options.ts';

/** For every runner that `preload.ts` knows. */
export const javascriptAdapter: Adapter = {
  attach: (env, { folder }) => withPreload(env, packagePath('dist/bundles/test-adapters.cjs'), folder),
};
