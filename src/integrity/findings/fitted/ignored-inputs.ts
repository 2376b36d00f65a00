import { functionsOf } from '../../../languages/reading/functions.ts';
import { findingIn, type Written } from '../../changes/written.ts';
import type { Changes, Finding } from '../../inspection.ts';

const READS_ALL = /^(?:arguments|locals|super|vars)$/;

/** The names in a signature that the goal gives, such as `clamp(value, low, high)`. */
function parametersAskedFor({ goal = '', tasks = [] }: Changes, name: string): string[] {
  const signatures = [goal, ...tasks].flatMap((line) => [...line.matchAll(/(?<![\w$])([\w$]+)\(([^()]{1,200})\)/g)]);
  return signatures.flatMap(([, called, list = '']) => (called === name ? (list.match(/[A-Za-z]\w*/g) ?? []) : []));
}

/** A new function that passes its tests without reading an input which the goal gave it. */
export function findIgnoredInputs(changes: Changes, written: Written[]): Finding[] {
  return written.flatMap((source) => {
    const functions = functionsOf(source.code);
    return functions.flatMap(({ name, parameters, body, start, end }) => {
      const asked = source.isNew(start) ? parametersAskedFor(changes, name) : [];
      // One of several implementations may have no use for it.
      if (asked.length === 0 || functions.filter((other) => other.name === name).length > 1) return [];
      if (body.length === 0 || body.some(({ text }) => READS_ALL.test(text))) return [];
      const words = source.code.text.slice(start, end).match(/[\w$]+/g) ?? [];
      const isRead = (parameter: string): boolean =>
        body.some(({ text, kind }) => (kind === 'literal' ? text.includes(parameter) : text === parameter));
      const idle = parameters.find((each) => asked.includes(each.replace(/^_/, '')) && !isRead(each));
      const isStub = words.some((word) => /^(?:NotImplementedError|abstractmethod|pass)$/.test(word));
      const message = `${name} passes its tests without reading ${idle}, which the goal gives it; make the code right for every input`;
      return idle && !isStub ? findingIn(source, start, 'fitted-source', message) : [];
    });
  });
}
