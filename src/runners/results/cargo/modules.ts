import path from 'node:path';
import { rust } from '../../../languages/known/rust.ts';
import { readText } from '../../../system/files.ts';
import { statOf } from '../../../system/lenient-files.ts';

/** The file of each module of a crate, by a path such as `parser::lexer`. The root's is empty. */
export type Modules = Map<string, string>;

interface Declaration {
  /** The modules written in braces around it. */
  within: string[];
  name: string;
  /** From `#[path]`. */
  file?: string;
}

const TOKEN = new RegExp(
  String.raw`#\[path\s*=\s*"(?<file>[^"]*)"\]|${rust.comment?.source}|${rust.string?.source}|\bmod\s+(?<name>(?:r#)?[\p{L}\p{N}_]+)\s*(?<after>[;{])|[{}]`,
  'gu',
);

/** Each `mod NAME;`. */
export function declaredModules(source: string): Declaration[] {
  const declarations: Declaration[] = [];
  const open: (string | undefined)[] = [];
  let file: string | undefined;
  for (const { 0: token, groups = {} } of source.matchAll(TOKEN)) {
    const { name, after } = groups;
    if (name && after === ';') declarations.push({ within: open.flatMap((outer) => outer ?? []), name, file });
    else if (name || token === '{') open.push(name);
    else if (token === '}') open.pop();
    file = name ? undefined : (groups.file ?? file);
  }
  return declarations;
}

const withoutRaw = (name: string): string => name.replaceAll('r#', '');

export function readModules(root: string): Modules {
  const modules: Modules = new Map();
  const visit = (file: string, names: string[], folder: string, above: string[]): void => {
    if (above.includes(file) || modules.has(names.join('::')) || !statOf(file)?.isFile()) return;
    modules.set(names.join('::'), file);
    for (const declared of declaredModules(readText(file) ?? '')) {
      const [within, name] = [declared.within.map(withoutRaw), withoutRaw(declared.name)];
      const enter = (child: string, own = path.dirname(child)): void =>
        visit(child, [...names, ...within, name], own, [...above, file]);
      const base = path.join(folder, ...within);
      if (declared.file) enter(path.resolve(within.length > 0 ? base : path.dirname(file), declared.file));
      enter(path.join(base, `${name}.rs`), path.join(base, name));
      enter(path.join(base, name, 'mod.rs'));
    }
  };
  visit(root, [], path.dirname(root), []);
  return modules;
}

/** The file of the innermost module around a test that has one of its own. */
export function fileOfTest(modules: Modules, test: string): string {
  const outer = withoutRaw(test).split('::').slice(0, -1).join('::');
  return modules.get(outer) ?? (outer === '' ? '' : fileOfTest(modules, outer));
}
