import fs from 'node:fs';
import path from 'node:path';
import { type AdapterRequest, REQUEST_FILE } from '../adapter.ts';

export function readRequest(folder: string): AdapterRequest {
  return JSON.parse(fs.readFileSync(path.join(folder, REQUEST_FILE), 'utf8'));
}

export function asksAnything({ only, tolerated }: AdapterRequest): boolean {
  return Boolean(only || tolerated?.length);
}
