import path from 'node:path';
import { packageFiles, readPackageFile } from '../../project/package.ts';
import { withFormattersOff, wordingOf } from '../edit/markdown.ts';
import { type Dropped, markSection, setSections } from '../edit/sections.ts';
import { type InstallPlan, planEdit } from './install-plan.ts';
import { hashOf, isAsInstalled } from './owned-files.ts';

export const SECTION_SIGN = 'realcheck:begin';

function templates(): Map<string, string> {
  const names = packageFiles('templates/sections').map((file) => path.basename(file, '.md'));
  const body = (name: string): string => withFormattersOff(readPackageFile(`templates/sections/${name}.md`));
  return new Map(names.map((name) => [name, markSection(name, body(name))]));
}

/** Leaves `all` of realcheck's sections in the file, or `none`. One that the user has edited is saved first. */
export function planSections(plan: InstallPlan, instructionFile: string, which: 'all' | 'none'): void {
  const current = templates();
  const wanted = which === 'all' ? current : new Map<string, string>();
  planEdit(plan, instructionFile, (file) => {
    const { text, dropped } = setSections(file, wanted);
    const isOurText = ({ name, text }: Dropped): boolean =>
      wordingOf(text) === wordingOf(current.get(name) ?? '') || isAsInstalled(plan, `${file.name}#${name}`, text);
    for (const [name, section] of wanted) plan.manifest.hashes[`${file.name}#${name}`] = hashOf(wordingOf(section));
    return { text, saveFirst: !dropped.every(isOurText) };
  });
}
