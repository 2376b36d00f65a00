import { TRAIL_LIMIT } from '../learn/trail.ts';

export class RequestError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export const LIMIT = { limit: `How many to return, from 1 to ${TRAIL_LIMIT.max}` };

export function limitOf(query: URLSearchParams, fallback: number): number {
  const given = query.get('limit');
  if (given === null) return fallback;
  if (/^[1-9]\d*$/.test(given) && Number(given) <= TRAIL_LIMIT.max) return Number(given);
  throw new RequestError(400, `limit must be a whole number from 1 to ${TRAIL_LIMIT.max}.`);
}
