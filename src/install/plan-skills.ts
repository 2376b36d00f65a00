import path from 'node:path';
import { listDir } from '../store/files.ts';
import { packageRoot, readPackageFile } from '../store/package.ts';
import { LAUNCHER } from '../store/project.ts';
import { shielded, wordingOf } from './markdown.ts';
import { packageFiles } from './package-files.ts';
import { addChange, type Plan, plannedBytes, realName } from './plan.ts';
import { isAsInstalled, planLeftovers, planOwnedText } from './plan-owned.ts';

const skillNames = (): string[] => listDir(path.join(packageRoot, 'skills')).sort();
const otherName = (skill: string): string => `realcheck-${skill}`;

/**
 * The name under which realcheck wrote this skill, if it did. A fresh clone has no manifest, so there the text
 * decides. The other name comes first, because it means that the plain one is the user's, whatever that mentions.
 */
function installedName(plan: Plan, folder: string, skill: string): string | undefined {
  const names = [otherName(skill), skill];
  const file = (name: string): string => `${folder}/${name}/SKILL.md`;
  return (
    names.find((name) => plan.installed?.hashes[file(name)] !== undefined) ??
    names.find((name) => plannedBytes(plan, file(name))?.includes(LAUNCHER))
  );
}

function skillFiles(folder: string, skill: string, installedAs: string): [name: string, text: string][] {
  return packageFiles(`skills/${skill}`).map((file) => {
    const text = readPackageFile(`skills/${skill}/${file}`).replace(`\nname: ${skill}\n`, `\nname: ${installedAs}\n`);
    return [`${folder}/${installedAs}/${file}`, file.endsWith('.md') ? shielded(text) : text];
  });
}

export function planSkills(plan: Plan, skillsFolder: string): void {
  const folder = realName(plan, skillsFolder);
  const files = skillNames().flatMap((skill) => {
    const current = installedName(plan, folder, skill);
    const isTaken = current !== skill && plannedBytes(plan, `${folder}/${skill}/SKILL.md`) !== null;
    if (isTaken && !current) {
      plan.notes.push(`${folder}/${skill} is a skill of your own, so realcheck's is named ${otherName(skill)}.`);
    }
    return skillFiles(folder, skill, isTaken ? otherName(skill) : skill);
  });
  for (const [name, text] of files) planOwnedText(plan, name, text);
  planLeftovers(plan, folder, new Set(files.map(([name]) => name)));
}

export function planSkillRemoval(plan: Plan, skillsFolder: string): void {
  const folder = realName(plan, skillsFolder);
  const files = skillNames().flatMap((skill) => {
    const current = installedName(plan, folder, skill);
    return current ? skillFiles(folder, skill, current) : [];
  });
  for (const [name, text] of files) {
    const before = plannedBytes(plan, name);
    if (before === null) continue;
    const saveFirst = wordingOf(before.toString()) !== wordingOf(text) && !isAsInstalled(plan, name, before);
    addChange(plan, { name, before, after: null, saveFirst });
  }
  planLeftovers(plan, folder, new Set(files.map(([name]) => name)));
}
