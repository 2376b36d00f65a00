import path from 'node:path';
import { packageFiles, readPackageFile } from '../../project/package.ts';
import { withFormattersOff, wordingOf } from '../edit/markdown.ts';
import { markSection, setSections } from '../edit/sections.ts';
import { hashOf, type InstallPlan } from './install-plan.ts';
import { isAsInstalled } from './owned-files.ts';
import { type Edit, planAddition, planRemoval } from './shared-files.ts';

export const SECTION_SIGN = 'realcheck:begin';

function templates(): Map<string, string> {
  const names = packageFiles('templates/sections').map((file) => path.basename(file, '.md'));
  const body = (name: string): string => withFormattersOff(readPackageFile(`templates/sections/${name}.md`));
  return new Map(names.map((name) => [name, markSection(name, body(name))]));
}

function sectionEdit(plan: InstallPlan, wanted: Map<string, string>, current: Map<string, string>): Edit {
  return (file) => {
    const { text, dropped } = setSections(file, wanted);
    const isOurText = ({ name, text }: { name: string; text: string }): boolean =>
      wordingOf(text) === wordingOf(current.get(name) ?? '') || isAsInstalled(plan, `${file.name}#${name}`, text);
    for (const [name, section] of wanted) plan.manifest.hashes[`${file.name}#${name}`] = hashOf(wordingOf(section));
    return { text, saveFirst: !dropped.every(isOurText) };
  };
}

export function planSections(plan: InstallPlan, file: string): void {
  const sections = templates();
  planAddition(plan, file, sectionEdit(plan, sections, sections));
}

export function planSectionRemoval(plan: InstallPlan, file: string): void {
  planRemoval(plan, file, SECTION_SIGN, sectionEdit(plan, new Map(), templates()));
}
