const FENCE = /^\s*(`{3,}|~{3,})/;

export function promiseTag(promise: string): string {
  return `<promise>${promise}</promise>`;
}

/** Whether the tag stands on a line of its own, outside any code block: quoting it is not giving it. */
export function givesPromise(message: string, promise: string): boolean {
  const tag = promiseTag(promise);
  let fence: string | null = null;
  for (const line of message.split(/\r\n?|\n/)) {
    const marker = line.match(FENCE)?.[1];
    if (fence) {
      if (marker?.startsWith(fence) && line.trim() === marker) fence = null;
    } else if (marker && !(marker.startsWith('`') && line.trim().slice(marker.length).includes('`'))) {
      fence = marker;
    } else if (line.trim() === tag && !/^(?: {4}|\t)/.test(line)) {
      return true;
    }
  }
  return false;
}
