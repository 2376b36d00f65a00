import { describe, expect, it } from 'vitest';
import { ADD, CALC, CAUGHT, calcModule, calcProject, EDITED } from '../ship/calc-project.ts';

describe('runtime errors', () => {
  it('are seen behind handlers that swallow them', () => {
    const box = calcProject({ ship: { health: { command: `node ${ADD}` } }, name: 'it\'s a "café"' });
    const swallowed = `process.on('uncaughtException', () => {}).on('unhandledRejection', () => {});
      Promise.reject(new Error('lost')); setTimeout(() => missing());\n`;
    box.write({ [ADD]: CALC + swallowed });
    expect(box.ship().json.errors).toEqual([
      expect.stringContaining('unhandled rejection: Error: lost'),
      expect.stringContaining('uncaught exception: ReferenceError'),
    ]);
  });

  it('are excused when HEAD has them, wherever they have moved', () => {
    const noisy = `console.error('slow at', Date.now(), __dirname);\n${CAUGHT}`;
    const box = calcProject({ files: { [ADD]: CALC + noisy }, ship: calcModule() });
    box.write({ [ADD]: `\n\n${EDITED}${noisy}` });
    expect(box.ship().json).toMatchObject({ errors: [], confidence: 100, commit: box.head() });
  });
});

describe('the clean checkout', () => {
  it('is checked in the checkout even when the command names the live project', () => {
    const box = calcProject();
    const command = `cd ${box.dir} && test -f left-out.txt`;
    box.write({ [ADD]: EDITED, 'left-out.txt': '', '.realcheck/config.yaml': { verification: { command } } });
    expect(box.ship([ADD]).json.reverted).toBe(true);
  });

  it('is checked after ship.prepare, in place of borrowed dependencies', () => {
    const box = calcProject({
      files: { '.gitignore': 'built\n' },
      check: 'test -f built',
      ship: { prepare: 'touch built' },
    });
    box.write({ [ADD]: EDITED, built: '' });
    expect(box.ship().json).toMatchObject({ reverted: false, commit: box.head() });
  });
});
