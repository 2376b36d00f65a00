export const HOST_NAMES = ['claude', 'codex', 'gemini'] as const;
export type HostName = (typeof HOST_NAMES)[number];

export function isHostName(name: string | undefined): name is HostName {
  return HOST_NAMES.includes(name as HostName);
}
