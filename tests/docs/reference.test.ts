import fs from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { COMMANDS, defineCommand } from '../../scripts/cli/main.ts';
import { configSchema } from '../../src/project/config/schema.ts';
import { RUN_STATES } from '../../src/run/states.ts';
import { repoRoot } from '../support/sandbox.ts';

const read = (file) => fs.readFileSync(path.join(repoRoot, file), 'utf8');
const pages = [
  'README.md',
  ...fs
    .readdirSync(path.join(repoRoot, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const flagsIn = (text) => text.match(/(?<![\w-])--[a-z][a-z-]*/g) ?? [];
const flagsOf = (command) => command.options.map((option) => option.long);

/** The cells of the first table under a heading. */
function table(file, heading) {
  const rows = read(file)
    .split(`# ${heading}\n`)[1]
    .match(/(?:^\|.*\n)+/m)[0]
    .trim()
    .split('\n')
    .slice(2);
  return rows.map((row) =>
    row
      .split(/(?<!\\)\|/)
      .slice(1, -1)
      .map((cell) => cell.trim().replaceAll('`', '')),
  );
}

const definedCommand = (name) => defineCommand(new Command(name));

test('the reference lists every command with exactly its flags', async () => {
  const armFlags = flagsOf(await definedCommand('setup-autonomous'));
  expect(table('docs/reference.md', 'Arming flags').flatMap(([flag]) => flagsIn(flag))).toEqual(armFlags);
  const rows = table('docs/reference.md', 'Commands');
  expect(rows.map(([usage]) => usage.split(' ')[0])).toEqual(Object.keys(COMMANDS));
  for (const [usage, , flags] of rows) {
    const listed = [...(flags.includes('arming flags') ? armFlags : []), ...flagsIn(flags.replace(/\(#.*?\)/, ''))];
    expect(listed.sort(), usage).toEqual(flagsOf(await definedCommand(usage.split(' ')[0])).sort());
  }
});

test('every realcheck command in the docs, skills and templates exists, with its flags', async () => {
  const skills = fs.readdirSync(path.join(repoRoot, 'skills')).map((name) => `skills/${name}/SKILL.md`);
  const sections = fs
    .readdirSync(path.join(repoRoot, 'templates/sections'))
    .map((name) => `templates/sections/${name}`);
  for (const page of [...pages, ...skills, ...sections]) {
    for (const [call, name, rest] of read(page).matchAll(
      /(?:^|`|npx |bin\/)realcheck ([a-z-]+)(?=[ `\n])([^`\n#]*)/gm,
    )) {
      // Prose starts with the product's name too.
      if (call.startsWith('realcheck') && !(name in COMMANDS)) continue;
      const known = [...flagsOf(await definedCommand(name)), '--help'];
      const own = rest.replace(/'[^']*'|"[^"]*"/g, '').split(/ -- | && | \| /)[0];
      expect(known, `${page}: ${call}`).toEqual(expect.arrayContaining(flagsIn(own)));
    }
  }
});

test('the reference lists every config key with its default, and the JSON Schema follows both', async () => {
  const rows = new Map(table('docs/reference.md', 'Config').map(([key, ...cells]) => [key, cells]));
  const schema = z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' });
  const defaults = {};
  const describe = (node, key) => {
    const children = node.properties ?? (node.additionalProperties?.properties && { NAME: node.additionalProperties });
    for (const [name, child] of Object.entries(children ?? {})) describe(child, key ? `${key}.${name}` : name);
    // A section whose lines are all commented out is null.
    if (children) node.type = ['object', 'null'];
    else {
      defaults[key] = Array.isArray(node.default) ? '[]' : String(node.default ?? '');
      node.description = rows.get(key)?.[1];
    }
  };
  describe(schema, '');
  expect(Object.fromEntries([...rows].map(([key, [fallback]]) => [key, fallback]))).toEqual(defaults);
  await expect(`${JSON.stringify({ title: 'realcheck config.yaml', ...schema }, null, 2)}\n`).toMatchFileSnapshot(
    path.join(repoRoot, 'templates/config.schema.json'),
  );
});

test('the gate page lists every state', () => {
  expect(table('docs/gate.md', 'States').map(([state]) => state)).toEqual(RUN_STATES);
});

test('every link between pages leads to a file and a heading, and the README links every page', () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/^#+ |[^\w -]/g, '')
      .replaceAll(' ', '-');
  for (const page of pages) {
    for (const [link, file, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)) {
      const target = read(file ? path.join(path.dirname(page), file) : page);
      if (anchor) expect(target.match(/^#+ .*/gm).map(anchorOf), `${page}: ${link}`).toContain(anchor);
    }
    if (page !== 'README.md') expect(read('README.md')).toContain(`](${page})`);
  }
});
