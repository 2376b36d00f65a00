// Claude Code has an event of its own for a failed call. Its adapter gives the result in the same shape.
export { main } from './post-tool.ts';
