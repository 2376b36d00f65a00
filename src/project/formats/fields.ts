import * as z from 'zod/mini';

// The field types that the stored formats share.

export const text = z.string();
export const number = z.number();
export const flag = z.boolean();
export const texts = z.array(text);
export const maybeText = z.nullable(text);
export const maybeNumber = z.nullable(number);
