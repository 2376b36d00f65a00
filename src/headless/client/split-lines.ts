/** A longer line is a tool's output or a whole file, and says nothing that the driver needs. */
const MAX_LINE_CHARS = 16 * 1024 * 1024;

/** Calls `onLine` for each line of the chunks written, in bounded memory. */
export function splitLines(onLine: (line: string) => void, maxChars = MAX_LINE_CHARS): (chunk: string) => void {
  let open: string | null = '';
  const extend = (text: string): void => {
    open = open !== null && open.length + text.length <= maxChars ? open + text : null;
  };
  return (chunk) => {
    const parts = chunk.split('\n');
    const rest = parts.pop() ?? '';
    for (const part of parts) {
      extend(part);
      if (open) onLine(open);
      open = '';
    }
    extend(rest);
  };
}
