// Every host, under the name of its folder and its program.
export { claude } from './claude/host.ts';
export { codex } from './codex/host.ts';
export { gemini } from './gemini/host.ts';
