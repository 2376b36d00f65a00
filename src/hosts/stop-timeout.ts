import { HOUR } from '../system/duration.ts';

/** The timeout of the Stop hook's entry. It never changes, because Codex ties its trust to the entry. */
export const STOP_HOOK_TIMEOUT_MS: number = 24 * HOUR;
