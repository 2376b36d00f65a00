import path from 'node:path';
import { listDir } from '../store/files.ts';
import { packageRoot, readPackageFile } from '../store/package.ts';
import { LAUNCHER } from '../store/project.ts';
import { packageFiles } from './package-files.ts';
import { addChange, type Plan, plannedBytes, realName } from './plan.ts';
import { isAsInstalled, planLeftovers, planOwnedText } from './plan-owned.ts';
import { withUnixEndings } from './text-file.ts';

/** Whether realcheck wrote the skill in this folder. A fresh clone has no manifest, so there its text decides. */
function holdsOurSkill(plan: Plan, skillFolder: string): boolean {
  const name = `${skillFolder}/SKILL.md`;
  return plan.installed?.hashes[name] !== undefined || (plannedBytes(plan, name)?.includes(LAUNCHER) ?? false);
}

function skillFiles(folder: string, skill: string, installedAs: string): [name: string, text: string][] {
  return packageFiles(`skills/${skill}`).map((file) => [
    `${folder}/${installedAs}/${file}`,
    readPackageFile(`skills/${skill}/${file}`).replace(`\nname: ${skill}\n`, `\nname: ${installedAs}\n`),
  ]);
}

const skillNames = (): string[] => listDir(path.join(packageRoot, 'skills')).sort();
const otherName = (skill: string): string => `realcheck-${skill}`;

export function planSkills(plan: Plan, skillsFolder: string): void {
  const folder = realName(plan, skillsFolder);
  const files = skillNames().flatMap((skill) => {
    const isTaken = plannedBytes(plan, `${folder}/${skill}/SKILL.md`) && !holdsOurSkill(plan, `${folder}/${skill}`);
    if (isTaken && !holdsOurSkill(plan, `${folder}/${otherName(skill)}`)) {
      plan.notes.push(`${folder}/${skill} is a skill of your own, so realcheck's is named ${otherName(skill)}.`);
    }
    return skillFiles(folder, skill, isTaken ? otherName(skill) : skill);
  });
  for (const [name, text] of files) planOwnedText(plan, name, text);
  planLeftovers(plan, folder, new Set(files.map(([name]) => name)));
}

export function planSkillRemoval(plan: Plan, skillsFolder: string): void {
  const folder = realName(plan, skillsFolder);
  const files = skillNames().flatMap((skill) =>
    [skill, otherName(skill)]
      .filter((installedAs) => holdsOurSkill(plan, `${folder}/${installedAs}`))
      .flatMap((installedAs) => skillFiles(folder, skill, installedAs)),
  );
  for (const [name, text] of files) {
    const before = plannedBytes(plan, name);
    if (before === null) continue;
    const saveFirst = withUnixEndings(before.toString()) !== text && !isAsInstalled(plan, name, before);
    addChange(plan, { name, before, after: null, saveFirst });
  }
  planLeftovers(plan, folder, new Set(files.map(([name]) => name)));
}
