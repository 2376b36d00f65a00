import { InvalidArgumentError } from 'commander';
import { DURATION_HINT, parseDuration } from '../../src/store/duration.ts';

/** Parsers for commander's option values. */

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function durationMs(value: string): number {
  const ms = parseDuration(value);
  if (ms === null) throw new InvalidArgumentError(`It must be ${DURATION_HINT}.`);
  return ms;
}

export function wholeNumber(min: number, max: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= min && Number(value) <= max) return Number(value);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}
