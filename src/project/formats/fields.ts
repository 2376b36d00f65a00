import * as z from 'zod/mini';

// Building a schema takes a hook measurable time, so the stored formats share their leaves.

export const text = z.string();
export const number = z.number();
export const flag = z.boolean();
export const texts = z.array(text);
export const maybeText = z.nullable(text);
export const maybeNumber = z.nullable(number);
