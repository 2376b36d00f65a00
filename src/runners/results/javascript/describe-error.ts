import { load } from './patch.ts';

const show = (value: unknown): string => load('node:util').inspect(value, { depth: 4 });

/** A thrown value with its stack, and the values that an assertion compared where its message leaves them out. */
export function describeError(error: unknown): string {
  if (typeof error === 'string') return error;
  const { stack, message, cause, actual, expected, generatedMessage } = Object(error);
  if (typeof stack !== 'string') return show(error);
  const text = stack.includes(message ?? '') ? stack : `${message}\n${stack}`;
  const hasValues = !generatedMessage && (actual !== undefined || expected !== undefined);
  const values = hasValues ? `\nexpected: ${show(expected)}\nactual: ${show(actual)}` : '';
  return `${text.replace(/\n\s+at |$/, (frame) => `${values}${frame}`)}${cause ? `\nCaused by: ${show(cause)}` : ''}`;
}
