import { attemptFolder } from './node-options.ts';
import { watchForNodeTest } from './node-test.ts';

// Loaded through NODE_OPTIONS into every Node process of a check, down to the first that is a runner.

try {
  const folder = attemptFolder(process.env);
  if (folder) watchForNodeTest(folder);
} catch {
  // The program runs as it would have, and its exit code stands.
}
