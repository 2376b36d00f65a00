#!/usr/bin/env node
import { startBundle } from './support/loader.ts';

startBundle('cli', ['setup-autonomous', ...process.argv.slice(2)]);
