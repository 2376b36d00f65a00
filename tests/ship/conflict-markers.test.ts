import fc from 'fast-check';
import { expect, it } from 'vitest';
import { findConflictMarkers } from '../../src/ship/syntax/conflict-markers.ts';
import { calcProject } from './calc-project.ts';

const conflict = (size = 7, end = '\n') =>
  [`${'<'.repeat(size)} ours`, 'a', '='.repeat(size), 'b', `${'>'.repeat(size)} theirs`, ''].join(end);
const markersOf = (before, after) => findConflictMarkers([{ path: 'f', before, after }]);

it.each([
  ['with CRLF', '', conflict(7, '\r\n')],
  ['of another size', null, conflict(12)],
  ['half resolved', '', `b\n${'>'.repeat(7)} 1a2b3c4 (Topic)\n`],
  ['beside an old example', conflict(), conflict() + conflict()],
])('finds a conflict %s', (_, before, after) => {
  expect(markersOf(before, after)).toHaveLength(1);
});

it.each([
  ['underlines', '', ['Install', '='.repeat(7), 'Options', '<'.repeat(7), 'Example', '>'.repeat(7)].join('\n')],
  ['banners', '', `${'<'.repeat(10)} begin\n${'>'.repeat(7)} >>> end\n`],
  ['an example that HEAD has', conflict(), `Intro\n${conflict()}`],
])('lets %s pass', (_, before, after) => {
  expect(markersOf(before, after)).toEqual([]);
});

it('lets an example move to another file', () => {
  const changes = [
    { path: 'new', before: null, after: `Intro\n${conflict()}` },
    { path: 'old', before: conflict(), after: null },
  ];
  expect(findConflictMarkers(changes)).toEqual([]);
});

it('names the line of a conflict among any others', () => {
  const lines = fc.array(fc.stringMatching(/^[ a=#-]{0,9}$/));
  fc.assert(
    fc.property(lines, lines, (above, below) => {
      const after = [...above, conflict(), ...below].join('\n');
      expect(markersOf('', after)[0]).toContain(`f:${above.length + 1}:`);
    }),
  );
});

it.each(['notes.md', 'test/fixtures/page.html'])('stops a ship of %s', (file) => {
  const box = calcProject();
  box.write({ [file]: conflict() });
  expect(box.ship().json).toMatchObject({ commit: null, errors: [expect.stringContaining(`${file}:1`)] });
});
