import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { liveSite } from '../../src/check/site.ts';
import { checkSpec } from '../../src/check/spec.ts';
import { configSchema } from '../../src/project/config/schema.ts';
import { parseJunit } from '../../src/runners/results/junit/parse.ts';
import { sandbox } from '../support/sandbox.ts';

const suite = (cases, attributes = '') =>
  `<?xml version="1.0"?>\n<testsuite name="s"${attributes}>${cases}</testsuite>`;
const PASSES = '<testcase classname="com.shop.CartTest" name="adds"/>';
const FAILS = `<testcase classname="com.shop.CartTest" name="sums">
<failure message="expected: &lt;3&gt;&#10;but was: &lt;2&gt;"><![CDATA[org.opentest4j.AssertionFailedError: expected: <3>
but was: <2>
\tat org.assertj.core.Fail.fail(Fail.java:1)
\tat com.shop.CartTest.sums(CartTest.java:12)
]]></failure><system-out><![CDATA[</testcase><testcase name="printed">]]></system-out></testcase>`;
const RED = suite(PASSES + FAILS);
const outcomes = ({ tests }) => tests.map(({ name, outcome }) => `${name}: ${outcome}`);

describe('parseJunit', () => {
  const escaped = (text) => text.replace(/[<>&"'\n]/g, (character) => `&#${character.charCodeAt(0)};`);
  const parts = [
    'a',
    'é',
    '🎉',
    ' ',
    '<',
    '>',
    '&',
    '&amp;',
    '"',
    "'",
    '\n',
    '/',
    '12',
    '</testcase>',
    '<!--',
    '<testsuite>',
  ];
  const text = fc.array(fc.constantFrom(...parts), { minLength: 1 }).map((each) => each.join(''));
  const tests = fc.array(
    fc.record({ name: text, said: text, outcome: fc.constantFrom('passed', 'failed', 'skipped') }),
  );
  const caseOf = ({ name, said, outcome }) => {
    const inner = { passed: '', skipped: '<skipped/>', failed: `<error>${escaped(said)}</error>` }[outcome];
    return `<testcase name="${escaped(name)}">${inner}<system-err><![CDATA[${said}]]></system-err></testcase>`;
  };
  const fileOf = (all) => `<testsuites><testsuite>${all.map(caseOf).join('\r\n')}</testsuite></testsuites>`;

  test('reads back any names and outcomes', () => {
    fc.assert(
      fc.property(tests, (all) => {
        const file = parseJunit(fileOf(all));
        expect(outcomes(file)).toEqual(outcomes({ tests: all }));
        expect(file.isWhole).toBe(true);
      }),
    );
  });

  test('takes no part of a file for the whole, and invents no result', () => {
    fc.assert(
      fc.property(tests, fc.nat(), (all, position) => {
        const xml = fileOf(all);
        const file = parseJunit(xml.slice(0, position % xml.length));
        expect(file.isWhole).toBe(false);
        expect(outcomes(file)).toEqual(outcomes({ tests: all.slice(0, file.tests.length) }));
      }),
    );
  });

  test('is not whole when the suite failed and no test did', () => {
    expect(parseJunit(suite(PASSES, ' errors="1"')).isWhole).toBe(false);
  });

  test('takes a test that passed when rerun for a pass', () => {
    expect(parseJunit(suite('<testcase name="a"><flakyFailure message="x"/></testcase>')).tests[0].outcome).toBe(
      'passed',
    );
  });

  test('reads a message with thousands of entities', () => {
    const xml = suite(`<testcase name="a"><failure>${'&lt;b&gt; &#10;'.repeat(9000)}</failure></testcase>`);
    expect(parseJunit(xml).tests[0].message).toMatch(/^<b> \n<b>/);
  });
});

describe('a check that writes JUnit XML', () => {
  const MAVEN = 'api/target/surefire-reports';
  const writes = (folder, name = 'TEST-a.xml') => `mkdir -p ${folder} && cp given.txt ${folder}/${name}`;
  function check(files, command, reportGlob = null) {
    const box = sandbox({ 'pom.xml': '', 'given.txt': RED, ...files }, { git: false });
    const spec = { ...checkSpec(configSchema.parse({}), command, box.dir, box.env), reportGlob };
    return { box, run: () => liveSite({ top: box.dir, env: box.env }).run(spec) };
  }

  test.each([
    [MAVEN, null],
    ['app/build/test-results/testDebug', null],
    ['out/a/b', './out/**/TEST-*.xml'],
    ['.reports', '.reports/TEST-a.xml'],
    ['../beside', '../*/TEST-{a,b}.xml'],
  ])('is read from %s', async (folder, glob) => {
    const { report, digest } = await check({}, `${writes(folder)}; exit 1`, glob).run();
    expect(outcomes(report)).toEqual(['com.shop.CartTest > adds: passed', 'com.shop.CartTest > sums: failed']);
    expect(report).toMatchObject({ isComplete: true, canSelect: false });
    expect(digest).toBe(
      'FAIL com.shop.CartTest > sums\norg.opentest4j.AssertionFailedError: expected: <3>\nbut was: <2>\n\tat com.shop.CartTest.sums(CartTest.java:12)',
    );
  });

  test('takes nothing from an earlier run, whatever its date', async () => {
    const { box, run } = check({ [`${MAVEN}/TEST-a.xml`]: RED }, 'true');
    fs.utimesSync(box.path(`${MAVEN}/TEST-a.xml`), new Date(), new Date(Date.now() + 3_600_000));
    expect((await run()).report).toBeNull();
  });

  test('reads a file that was written again with the same text', async () => {
    expect(
      (await check({ [`${MAVEN}/TEST-a.xml`]: RED }, `sleep 0.02; ${writes(MAVEN)}`).run()).report.tests,
    ).toHaveLength(2);
  });

  test.each([
    ['was not written again', { [`${MAVEN}/TEST-old.xml`]: suite(FAILS) }, 'true'],
    ['is cut short', {}, `head -c 60 given.txt > ${MAVEN}/TEST-b.xml`],
    ['is huge', {}, `dd if=/dev/null of=${MAVEN}/TEST-b.xml bs=1048576 seek=40 2>/dev/null`],
  ])('is incomplete when another file %s', async (_, files, step) => {
    const { report } = await check({ ...files, 'given.txt': suite(PASSES) }, `${writes(MAVEN)}; ${step}`).run();
    expect(outcomes(report)).toEqual(['com.shop.CartTest > adds: passed']);
    expect(report.isComplete).toBe(false);
  });

  test('reads a file with a BOM and CRLF', async () => {
    const { report } = await check({ 'given.txt': `\ufeff${RED.replaceAll('\n', '\r\n')}` }, writes(MAVEN)).run();
    expect(report.tests[1].message).toMatch(/^org[^\r]*12\)$/);
  });

  test('does not repeat what an adapter reported', async () => {
    const files = { 'a.test.js': "require('node:test')('adds', () => {});" };
    const command = 'node --test --test-reporter=junit --test-reporter-destination=junit.xml a.test.js';
    const { report } = await check(files, command, '*.xml').run();
    expect(outcomes(report)).toEqual(['adds: passed']);
    expect(report).toMatchObject({ isComplete: true, canSelect: true });
  });
});
