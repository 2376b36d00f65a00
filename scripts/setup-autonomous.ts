#!/usr/bin/env node
import { startBundle } from './boot/loader.ts';

startBundle('cli', ['setup-autonomous', ...process.argv.slice(2)]);
