import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { HOSTS } from '../../src/hosts/index.ts';
import { setEntries } from '../../src/install/edit/hook-entries.ts';
import { hookCommand, hookHandlers } from '../../src/install/hook-command.ts';
import { UsageError } from '../../src/system/errors.ts';

const wanted = hookHandlers('gemini');
const edit = (text, entries, blanks = {}, comments = true) =>
  setEntries({ name: 'settings.json', bom: '', text }, entries, comments, blanks);
const ours = { hooks: [wanted.get('AfterAgent')] };

const group = fc.record(
  { matcher: fc.string(), hooks: fc.array(fc.record({ command: fc.string() }), { maxLength: 2 }) },
  { requiredKeys: ['hooks'], noNullPrototype: true },
);
const settings = fc.record(
  {
    env: fc.dictionary(fc.stringMatching(/^[A-Z]{1,4}$/), fc.string({ unit: 'grapheme' }), { maxKeys: 2 }),
    hooks: fc.dictionary(fc.constantFrom('AfterAgent', 'BeforeTool', 'Other'), fc.array(group, { maxLength: 2 })),
    model: fc.constantFrom('x', 1.5, null, [1, 2]),
  },
  { requiredKeys: [] },
);
const gap = fc.constantFrom('', '', ' ', '\n', '\n  ', '\r\n\t', ' // note, ] \n', '/* "a", } */', '\n\n');

/** The value's tokens, with any white space or comment between them. */
const settingsText = fc.tuple(settings, fc.array(gap, { minLength: 1, maxLength: 9 })).map(([value, gaps]) => {
  const tokens = JSON.stringify(value).match(/"(?:\\.|[^"\\])*"|[\w.]+|./gs);
  return [...tokens, ''].map((token, index) => gaps[index % gaps.length] + token).join('');
});
const formatted = fc.tuple(settings, fc.constantFrom(0, 2, 4, '\t')).map(([v, unit]) => JSON.stringify(v, null, unit));
const anySettings = fc.oneof(settingsText, formatted);

test('installing twice equals installing once, and removing restores the bytes', () => {
  fc.assert(
    fc.property(anySettings, (text) => {
      const blanks = {};
      const once = edit(text, wanted, blanks).text;
      expect(edit(once, wanted, { ...blanks })).toEqual({ text: once, replacedEdit: false });
      expect(edit(once, new Map(), blanks).text).toBe(text);
    }),
    { numRuns: 200 },
  );
});

test("each event gets one entry, after the user's own, and every other value stays", () => {
  fc.assert(
    fc.property(anySettings, (text) => {
      const before = parse(text);
      const added = [...wanted].map(([event, one]) => [event, [...(before.hooks?.[event] ?? []), { hooks: [one] }]]);
      const errors = [];
      const after = parse(edit(text, wanted).text, errors);
      expect(errors).toEqual([]);
      expect(after).toEqual({ ...before, hooks: { ...before.hooks, ...Object.fromEntries(added) } });
    }),
  );
});

test('removal keeps every comment and foreign entry, wherever ours have been moved', () => {
  const theirs = { hooks: [{ command: 'mine' }] };
  const members = fc.array(fc.tuple(gap, fc.constantFrom(ours, theirs), gap), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(members, (list) => {
      const items = list.map(([before, item, after]) => before + JSON.stringify(item) + after);
      const text = `{"hooks":{"AfterAgent":[${items.join(',')}]},"a":1}`;
      const after = edit(text, new Map()).text;
      const errors = [];
      expect(parse(after, errors).hooks?.AfterAgent ?? []).toEqual(list.map((m) => m[1]).filter((m) => m === theirs));
      expect(errors).toEqual([]);
      expect(after.match(/note|"a", }/g)).toEqual(text.match(/note|"a", }/g));
    }),
    { numRuns: 300 },
  );
});

test('damaged settings are either edited to valid JSON or refused with a line', () => {
  fc.assert(
    fc.property(anySettings, fc.nat(), fc.nat(6), fc.string({ maxLength: 3 }), (text, at, cut, insert) => {
      const damaged = text.slice(0, at % text.length) + insert + text.slice((at % text.length) + cut);
      let after = '';
      try {
        after = edit(damaged, wanted, {}, false).text;
      } catch (error) {
        expect(error).toBeInstanceOf(UsageError);
        expect(error.message).toMatch(/^settings\.json:\d+: /);
        return;
      }
      expect(JSON.parse(after).hooks.AfterAgent.at(-1)).toEqual(ours);
    }),
    { numRuns: 300 },
  );
});

test.each([
  ['a comment', '{\n  // mine\n  "a": 1\n}', /:2: a comment/],
  ['a trailing comma', '{\n  "a": 1,\n}', /:2: a trailing comma/],
  ['a cut', '{\n  "a": {\n    "b": [1', /:3: a closing/],
  ['a list', '\n[]', /:2: settings must be one JSON object/],
  ['hooks as a list', '{\n"hooks": []}', /:2: "hooks" must be an object/],
  ['an event as text', '{"hooks": {\n\n"AfterAgent": "x"}}', /:3: "AfterAgent" must be a list/],
  ['hooks twice', '{"hooks": {},\n"hooks": {}}', /:2: "hooks" is given twice/],
  ['deep nesting', `{"a":${'['.repeat(200_000)}`, /:1: the JSON is nested too deeply/],
])('%s is refused with its line', (_name, text, message) => {
  expect(() => edit(text, wanted, {}, false)).toThrow(message);
});

test("entries take the file's indentation and line ending", () => {
  const value = { a: { b: 1 }, hooks: { Other: [] } };
  const style = (text) => JSON.stringify(JSON.parse(text), null, '\t').replaceAll('\n', '\r\n');
  const after = edit(style(JSON.stringify(value)), wanted).text;
  expect(after).toBe(style(after));
});

test("a doubled entry becomes one, an edited one is replaced, and a neighbour's stays", () => {
  const edited = { ...ours.hooks[0], timeout: 5 };
  const own = { command: '.realcheck/bin/realcheck status' };
  const doubled = edit(JSON.stringify({ hooks: { AfterAgent: [ours, ours, ours] } }), wanted);
  expect(parse(doubled.text).hooks.AfterAgent).toEqual([ours]);
  expect(doubled.replacedEdit).toBe(false);
  const replaced = edit(JSON.stringify({ hooks: { AfterAgent: [{ hooks: [edited, own] }] } }), wanted);
  expect(parse(replaced.text).hooks.AfterAgent).toEqual([{ hooks: [own] }, ours]);
  expect(replaced.replacedEdit).toBe(true);
});

test('the commands never change, because Codex would stop trusting them', () => {
  expect(hookCommand('codex', 'stop')).toBe(
    `/bin/sh -c '_d=$PWD _f=/.realcheck/bin/realcheck; until [ -f "$_d$_f" ]; do [ "$_d" = "\${_d%/*}" ] && exit 0; _d=\${_d%/*}; done; set -- hook codex stop "$_d"; . "$_d$_f"'`,
  );
  const timeouts = [hookHandlers('claude').get('Stop'), hookHandlers('codex').get('Stop'), wanted.get('AfterAgent')];
  expect(timeouts.map(({ timeout }) => timeout)).toEqual([86_400, 86_400, 86_400_000]);
});

test("the first release's entries are brought up to date, except where that would void their trust", () => {
  const handlers = hookHandlers('claude');
  const firstCommand = (hook) =>
    '_d=${CLAUDE_PROJECT_DIR:-$PWD} _f=/.realcheck/bin/realcheck; until [ -f "$_d$_f" ]; do [ "$_d" = "${_d%/*}" ] && exit 0; _d=${_d%/*}; done; set -- hook claude HOOK "$_d"; . "$_d$_f"'.replace(
      'HOOK',
      hook,
    );
  const first = Object.entries(HOSTS.claude.events).map(([event, hook]) => [
    event,
    [{ hooks: [{ type: 'command', command: firstCommand(hook), ...(event === 'Stop' && { timeout: 86_400 }) }] }],
  ]);
  const file = { name: 'settings.json', bom: '', text: JSON.stringify({ hooks: Object.fromEntries(first) }) };
  const updated = setEntries(file, handlers, false, {});
  expect(parse(updated.text).hooks.Stop).toEqual([{ hooks: [handlers.get('Stop')] }]);
  expect(updated.replacedEdit).toBe(false);
  expect(setEntries(file, handlers, false, {}, undefined, true).text).toBe(file.text);
});
