import { isListed } from '../system/patterns.ts';

export interface Options {
  operands: string[];
  /** The operands that follow `--`; null without one. */
  afterDashes: string[] | null;
  /** One by one: `-r`, `-f`, `--output=file`. */
  flags: string[];
  /** Whether any of the space-separated flags was given. */
  has(flags: string): boolean;
  values(flags: string): string[];
}

/**
 * Reads arguments as getopt does: `-rf`, `-ofile`, `--output=file`. `valued` lists the flags that take a value.
 * With `leading`, the first operand ends the options, as for a program that starts another.
 */
export function readOptions(args: string[], valued = '', leading = false): Options {
  const given: [flag: string, value: string | undefined][] = [];
  let operands: string[] = [];
  let afterDashes: string[] | null = null;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as string;
    const isOperand = !arg.startsWith('-') || arg === '-';
    if (arg === '--' || (isOperand && leading)) {
      const rest = args.slice(isOperand ? index : index + 1);
      if (!isOperand) afterDashes = rest;
      operands = operands.concat(rest);
      break;
    }
    if (isOperand) operands.push(arg);
    else if (isListed(valued, arg)) given.push([arg, args[++index]]);
    else if (arg.startsWith('--')) {
      const equals = arg.indexOf('=');
      given.push(equals < 0 ? [arg, undefined] : [arg.slice(0, equals), arg.slice(equals + 1)]);
    } else {
      for (let at = 1; at < arg.length; at++) {
        const flag = `-${arg[at]}`;
        const takesValue = isListed(valued, flag);
        given.push([flag, takesValue ? arg.slice(at + 1) || args[++index] : undefined]);
        if (takesValue) break;
      }
    }
  }
  return {
    operands,
    afterDashes,
    flags: given.map(([flag, value]) => (value === undefined ? flag : `${flag}=${value}`)),
    has: (flags) => given.some(([flag]) => isListed(flags, flag)),
    values: (flags) => given.flatMap(([flag, value]) => (value !== undefined && isListed(flags, flag) ? [value] : [])),
  };
}

/** The values of `flags`, for a program whose other flags do not matter. */
export function flagValues(args: string[], flags: string): string[] {
  return readOptions(args, flags).values(flags);
}
