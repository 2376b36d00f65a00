#!/usr/bin/env node
import { startBundle } from './support/loader.ts';

const args = process.argv.slice(2);
if (args[0] === 'hook' && args.length === 3) startBundle(`hook-${args[2]}`, args.slice(1));
else startBundle('cli', args);
