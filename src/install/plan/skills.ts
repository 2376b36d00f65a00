import path from 'node:path';
import { fieldsOf } from '../../hosts/event.ts';
import { BIOME_FENCE } from '../../project/fences.ts';
import { parseJson } from '../../project/formats/stored.ts';
import { packageFiles, packageRoot, readPackageFile } from '../../project/package.ts';
import { LAUNCHER } from '../../project/paths.ts';
import { listDir } from '../../system/files.ts';
import { withFormattersOff, wordingOf } from '../edit/markdown.ts';
import { addChange, holds, type InstallPlan, plannedBytes, realName } from './install-plan.ts';
import { hashOf, isAsInstalled, planLeftovers } from './owned-files.ts';

const skillNames = (): string[] => listDir(path.join(packageRoot, 'skills')).sort();
const otherName = (skill: string): string => `realcheck-${skill}`;

/**
 * The name under which realcheck wrote this skill, if it did. A fresh clone has no manifest, so there the text
 * decides. The prefixed name is tried first: if it exists, the plain name is the user's own skill.
 */
function installedName(plan: InstallPlan, folder: string, skill: string): string | undefined {
  const names = [otherName(skill), skill];
  const file = (name: string): string => `${folder}/${name}/SKILL.md`;
  return (
    names.find((name) => plan.installed?.hashes[file(name)] !== undefined) ??
    names.find((name) => holds(plan, file(name), LAUNCHER))
  );
}

function usesBiome(plan: InstallPlan): boolean {
  const hasSettings = listDir(plan.root).some((name) => /^\.?biome\.jsonc?$/.test(name));
  return hasSettings || holds(plan, 'package.json', '@biomejs/biome');
}

/** If so, each skill gets its own `.npmignore`: a new one at the root would make npm stop reading `.gitignore`. */
function npmPacksEverything(plan: InstallPlan): boolean {
  const manifest = parseJson(plannedBytes(plan, 'package.json')?.toString() ?? '');
  const { files, private: isPrivate } = fieldsOf(manifest);
  return Boolean(manifest) && !files && !isPrivate && plannedBytes(plan, '.npmignore') === null;
}

/** The text of each file that a skill is installed with, by its name. */
function skillFiles(plan: InstallPlan, folder: string, skill: string, installedAs: string): [string, string][] {
  const files = packageFiles(`skills/${skill}`).map((file): [string, string] => {
    const text = readPackageFile(`skills/${skill}/${file}`).replace(`\nname: ${skill}\n`, `\nname: ${installedAs}\n`);
    return [file, file.endsWith('.md') ? withFormattersOff(text) : text];
  });
  // Biome takes front matter for Markdown, and wants it laid out in a way that Prettier does not.
  if (usesBiome(plan)) files.push(['.biome.json', BIOME_FENCE]);
  if (npmPacksEverything(plan)) files.push(['.npmignore', '*\n']);
  return files.map(([file, text]) => [`${folder}/${installedAs}/${file}`, text]);
}

export function planSkills(plan: InstallPlan, skillsFolder: string): void {
  const folder = realName(plan, skillsFolder);
  const files = skillNames().flatMap((skill) => {
    const current = installedName(plan, folder, skill);
    const isTaken = current !== skill && plannedBytes(plan, `${folder}/${skill}/SKILL.md`) !== null;
    if (isTaken && !current) {
      plan.notes.push(`${folder}/${skill} is a skill of your own, so realcheck's is named ${otherName(skill)}.`);
    }
    return skillFiles(plan, folder, skill, isTaken ? otherName(skill) : skill);
  });
  for (const [name, text] of files) {
    const before = plannedBytes(plan, name);
    // A file that was only reformatted is left alone.
    const isSame = before !== null && wordingOf(before.toString()) === wordingOf(text);
    if (!isSame) addChange(plan, name, text, before !== null && !isAsInstalled(plan, name, before));
    plan.manifest.hashes[name] = hashOf(wordingOf(text));
  }
  planLeftovers(plan, folder, new Map(files));
}

export function planSkillRemoval(plan: InstallPlan, skillsFolder: string): void {
  const folder = realName(plan, skillsFolder);
  const files = skillNames().flatMap((skill) => {
    const current = installedName(plan, folder, skill);
    return current ? skillFiles(plan, folder, skill, current) : [];
  });
  for (const [name, text] of files) {
    const before = plannedBytes(plan, name);
    if (before === null) continue;
    const saveFirst = wordingOf(before.toString()) !== wordingOf(text) && !isAsInstalled(plan, name, before);
    addChange(plan, name, null, saveFirst);
  }
  planLeftovers(plan, folder, new Map(files));
}
