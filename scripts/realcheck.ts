#!/usr/bin/env node
import { startBundle } from './boot/loader.ts';

const args = process.argv.slice(2);
if (args[0] !== 'hook' || args.length < 3) {
  startBundle('cli', args);
} else {
  try {
    startBundle(`hook-${args[2]}`, args.slice(1));
  } catch (error) {
    // Exit 0 all the same: a host can read another code as a block, again and again.
    console.error(`realcheck: the runtime is damaged (${error}). Run "realcheck migrate".`);
  }
}
