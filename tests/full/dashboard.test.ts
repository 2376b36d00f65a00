import fs from 'node:fs';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { findProgram } from '../../src/system/process/programs.ts';
import { failed, linesOf, thrice } from '../learn/support.ts';
import { installed } from '../support/installed.ts';
import { sandbox } from '../support/sandbox.ts';
import { LOOP_OFF, serve } from '../web/support.ts';

const MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script><b>bold</b>';
const SLOW = { timeout: 30_000 };

let browser;
beforeAll(async () => {
  const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
    .map((name) => findProgram(name, process.env.PATH))
    .find(Boolean);
  if (!executablePath) throw new Error('Install Chromium or Chrome to run this test.');
  browser = await chromium.launch({ executablePath });
});
afterAll(() => browser?.close());

async function open(url, options) {
  const page = await browser.newPage(options);
  onTestFinished(() => page.close());
  const seen = { errors: [], origins: new Set() };
  page.on('pageerror', (error) => seen.errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && seen.errors.push(message.text()));
  page.on('request', (request) => seen.origins.add(new URL(request.url()).origin));
  await page.goto(url);
  await page.getByText('Live', { exact: true }).waitFor();
  return { page, seen, textOf: (selector) => () => page.locator(selector).first().textContent() };
}

function redProject() {
  const check = `grep -q right answer.txt || { echo 'FAIL ${MARKUP}'; exit 1; }\n`;
  const box = installed({ 'check.sh': check, 'answer.txt': 'wrong\n', 'src/calc/add.js': '' });
  box.arm('sh check.sh', ['--goal', `${MARKUP} ${'long'.repeat(60)}`]);
  box.stop();
  fs.appendFileSync(
    box.path('.realcheck/events.jsonl'),
    linesOf(thrice(failed(`echo '${MARKUP}' | node src/calc/add.js`, `Error: ${MARKUP}`))),
  );
  box.cli(['selfimprove']);
  return box;
}

test('shows markup as text, and follows a run and its ship without a reload', async () => {
  const box = redProject();
  const { url } = await serve(box, LOOP_OFF);
  const { page, seen, textOf } = await open(url);
  for (const selector of ['.run .title', '.timeline details[open] pre', '.lesson'])
    expect(await textOf(selector)()).toContain(MARKUP);
  expect(await textOf('.run .badge')()).toBe('Active');

  await page.locator('.lesson summary').click();
  box.write({ 'answer.txt': 'right\n', 'src/calc/add.js': 'exports.add = (a, b) => a + b;\n' });
  box.stop();
  // The run's proof does not cover a later file, so the ship waits.
  box.write({ 'src/calc/sub.js': 'exports.sub = (a, b) => a - b;\n' });
  box.cli(['ship', '-m', MARKUP, '.']);
  await expect.poll(textOf('.run .badge'), SLOW).toBe('Verified');
  await expect.poll(textOf('.timeline'), SLOW).toMatch(/Baseline exited.*Stop 1 blocked.*Check passed.*Verified/s);
  await expect.poll(textOf('#ships'), SLOW).toMatch(/Waiting for you.*no regression tests.*−30.*realcheck approve/s);
  expect(await textOf('.ship .title')()).toBe(MARKUP);
  expect(await page.locator('.lesson details[open]').count()).toBe(1);
  box.cli(['reject']);
  await expect.poll(textOf('.ship .badge'), SLOW).toBe('Rejected');

  expect(await page.locator('main img, main script, main b').count()).toBe(0);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  expect(seen).toEqual({ errors: [], origins: new Set([url]) });
});

test('fits a phone, and is dark when asked', async () => {
  const { url } = await serve(redProject(), LOOP_OFF);
  const { page } = await open(url, { viewport: { width: 360, height: 740 }, colorScheme: 'dark' });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(Math.max(...background.match(/\d+/g))).toBeLessThan(60);
});

test('says what to do when empty, and when the server has gone', async () => {
  const box = sandbox();
  const server = await serve(box, LOOP_OFF);
  const { page, textOf } = await open(server.url);
  expect(await page.locator('.empty').allTextContents()).toEqual(
    ['No runs yet', 'Nothing shipped yet', 'No lessons yet'].map((text) => expect.stringContaining(text)),
  );
  await server.stop();
  await expect.poll(textOf('#connection'), SLOW).toBe('Offline');
  await serve(box, { ...LOOP_OFF, port: new URL(server.url).port });
  await expect.poll(textOf('#connection'), SLOW).toBe('Live');
});
