import { expect, test } from 'vitest';
import { turnAlwaysOn } from '../../src/install/edit/always-on.ts';

const turnOn = (text) => turnAlwaysOn({ name: 'config.yaml', bom: '', text });

test.each([
  ['', 'gate:\n  always: true\n'],
  ['# mine', '# mine\ngate:\n  always: true\n'],
  ['limits:\r\n    stall: 2 # low\r\n', 'limits:\r\n    stall: 2 # low\r\ngate:\r\n  always: true\r\n'],
  ['gate:\n  always: false # later\n', 'gate:\n  always: true # later\n'],
  ['gate:\n\talways: false\n', 'gate:\n\talways: true\n'],
  ['gate:\n  always: # later\n', 'gate:\n  always: true # later\n'],
  ['gate: { always: false }', 'gate: { always: true }'],
  ['gate: {}\n', 'gate: { always: true }\n'],
  ['gate:\n  # always: false\nguard: {}\n', 'gate: { always: true }\n  # always: false\nguard: {}\n'],
  ['{"guard": {}}', '{ "gate": { "always": true },"guard": {}}'],
  ['  guard: {}\n', '  "gate": { "always": true }\n  guard: {}\n'],
  ['gate:\n  always: True\n', 'gate:\n  always: True\n'],
])('%j keeps its comments and layout', (before, after) => {
  expect(turnOn(before)).toBe(after);
});

test('a layout that the edit would break is refused', () => {
  expect(() => turnOn('? gate\n')).toThrow(/Set gate.always to true by hand/);
});

test('a config saved with bare CR keeps its line ends', () => {
  const text = 'verification:\r  command: make\rgate:\r  always: false\r';
  expect(turnAlwaysOn({ name: 'config.yaml', bom: '', text })).toBe(text.replace('false', 'true'));
});
