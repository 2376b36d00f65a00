import path from 'node:path';
import { readPackageFile } from '../store/package.ts';
import { packageFiles } from './package-files.ts';
import { hashOf, type Plan, recordHash } from './plan.ts';
import { type Edit, planAddition, planRemoval } from './plan-shared-file.ts';
import { markSection, setSections } from './sections.ts';

export const SECTION_SIGN = 'realcheck:begin';

function templates(): Map<string, string> {
  const names = packageFiles('templates/sections').map((file) => path.basename(file, '.md'));
  return new Map(names.map((name) => [name, markSection(name, readPackageFile(`templates/sections/${name}.md`))]));
}

function sectionEdit(plan: Plan, wanted: Map<string, string>, current: Map<string, string>): Edit {
  return (file) => {
    const { text, dropped } = setSections(file, wanted);
    const isOurText = ({ name, text }: { name: string; text: string }): boolean =>
      text === current.get(name) || hashOf(text) === plan.installed?.hashes[`${file.name}#${name}`];
    for (const [name, section] of wanted) recordHash(plan, `${file.name}#${name}`, section, text === file.text);
    return { text, saveFirst: !dropped.every(isOurText) };
  };
}

export function planSections(plan: Plan, file: string): void {
  const sections = templates();
  planAddition(plan, file, sectionEdit(plan, sections, sections));
}

export function planSectionRemoval(plan: Plan, file: string): void {
  planRemoval(plan, file, SECTION_SIGN, sectionEdit(plan, new Map(), templates()));
}
