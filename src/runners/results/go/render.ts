import { type GoEvent, isEnding } from './events.ts';

/** `brief` is Go's default for a list of packages, where one that passes prints a single line. */
export type Style = 'verbose' | 'plain' | 'brief';

interface PackageText {
  ready: string[];
  /** What Go prints below a test's result. */
  held: Map<string, string>;
  /** The test that the last line named. */
  named: string;
  hasEnded: boolean;
}

function add(own: PackageText, { kind, test, parent, text }: GoEvent, isVerbose: boolean): void {
  const hold = (under: string, more: string): unknown => own.held.set(under, (own.held.get(under) ?? '') + more);
  if (kind === 'print') own.ready.push(text);
  else if (kind === 'result') {
    const whole = text + (own.held.get(test) ?? '');
    own.held.delete(test);
    if (!isVerbose && !text.startsWith('--- FAIL')) return;
    if (parent) hold(parent, whole.replace(/[^\n]*\n/g, '    $&'));
    else {
      own.ready.push(whole);
      own.named = test;
    }
  } else if (isVerbose) {
    own.ready.push(kind === 'log' && own.named !== test ? `=== NAME  ${test}\n${text}` : text);
    own.named = test;
  } else if (kind === 'log') hold(test, text);
}

/** Turns events back into what Go prints without `-json`: one package after another, in the order of their starts. */
export function createRenderer(style: Style, write: (text: string) => void): (event: GoEvent) => void {
  const packages = new Map<string, PackageText>();
  return (event) => {
    const own: PackageText = packages.get(event.source) ?? { ready: [], held: new Map(), named: '', hasEnded: false };
    packages.set(event.source, own);
    if (event.text) add(own, event, style === 'verbose');
    if (event.test === '' && isEnding(event)) {
      own.hasEnded = true;
      if (style === 'brief' && event.action !== 'fail') own.ready = own.ready.slice(-1);
    }
    for (const [source, { ready, hasEnded }] of packages) {
      if (ready.length > 0 && (hasEnded || style !== 'brief')) write(ready.splice(0).join(''));
      if (!hasEnded) break;
      packages.delete(source);
    }
  };
}
