// For a host with an event of its own for a failed call. Unlike post-tool, the launcher always starts Node for it.
export { main } from './post-tool.ts';
