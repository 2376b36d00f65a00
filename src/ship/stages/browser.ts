import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { BrowserType, Page } from 'playwright-core';
import { OutOfTime, timeLeftMs } from '../../check/deadline.ts';
import type { RuntimeError } from '../../check/errors/runtime-errors.ts';
import { packageRoot } from '../../project/package.ts';
import { describeError, UsageError } from '../../system/errors.ts';
import { findProgram } from '../../system/process/programs.ts';
import type { ShipChecks } from '../ship-checks.ts';
import type { ProbeResult } from './probes.ts';

const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
const MAX_ERRORS = 1000;

function findExecutable({ health: { browser }, shell }: ShipChecks): string {
  const find = (name: string): string | null => {
    const file = path.resolve(shell.cwd, name);
    if (path.basename(name) !== name) return fs.existsSync(file) ? file : null;
    return findProgram(name, shell.toolchain.PATH);
  };
  const found = (browser ? [browser] : [...BROWSERS, MAC_CHROME]).map(find).find(Boolean);
  if (found) return found;
  const missing = browser ? `${browser} was not found` : 'neither is on PATH';
  throw new UsageError(
    `ship.health.url needs Chromium or Chrome, and ${missing}. Install one, or set ship.health.browser to its path.`,
  );
}

/** playwright-core cannot be bundled, so it is taken from the project, else from beside realcheck. */
function findDriver(root: string): string {
  try {
    return createRequire(path.join(root, 'package.json')).resolve('playwright-core', { paths: [root, packageRoot] });
  } catch {
    throw new UsageError(
      'ship.health.url needs playwright-core. Run "npm install --save-dev playwright-core" in the project.',
    );
  }
}

export function findBrowser(checks: ShipChecks): { executablePath: string; driver: string } {
  return { executablePath: findExecutable(checks), driver: findDriver(checks.shell.cwd) };
}

function collectErrors(page: Page, errors: RuntimeError[]): void {
  const add = (kind: string, text: string): void => {
    if (errors.length < MAX_ERRORS) errors.push({ kind, text });
  };
  page.on('pageerror', (error) => add('page error', error.stack || `${error.name}: ${error.message}`));
  page.on('crash', () => add('page error', 'the page crashed'));
  page.on('console', (message) => {
    const { url } = message.location();
    // The browser asks for an icon by itself.
    if (message.type() !== 'error' || url.endsWith('/favicon.ico')) return;
    const resource = message.text().startsWith('Failed to load resource') ? ` ${url}` : '';
    add('console.error', message.text() + resource);
  });
}

/** Opens the page in a fresh profile and watches it for `health.observe`. */
export async function observePage(
  checks: ShipChecks,
  url: string,
  prepare?: (page: Page) => Promise<unknown>,
): Promise<ProbeResult> {
  if (timeLeftMs() < checks.health.observe) throw new OutOfTime();
  const { executablePath, driver } = findBrowser(checks);
  const { chromium } = createRequire(driver)(driver) as { chromium: BrowserType };
  const browser = await chromium.launch({ executablePath }).catch((error: unknown) => {
    const cause = describeError(error).split('\n')[0];
    throw new UsageError(`${executablePath} did not start (${cause}). Set ship.health.browser to one that does.`);
  });
  const runtimeErrors: RuntimeError[] = [];
  try {
    const page = await browser.newPage({ ignoreHTTPSErrors: true });
    collectErrors(page, runtimeErrors);
    await prepare?.(page);
    const response = await page.goto(url);
    if (response && !response.ok()) return { failure: `${url} answered ${response.status()}`, runtimeErrors: [] };
    await new Promise((resolve) => setTimeout(resolve, checks.health.observe));
    return { failure: null, runtimeErrors: [...runtimeErrors] };
  } catch (error) {
    return { failure: `${url} did not load: ${describeError(error).split('\n')[0]}`, runtimeErrors: [] };
  } finally {
    await browser.close();
  }
}
