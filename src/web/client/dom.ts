export type Child = Node | string | null | undefined | false;
export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'quiet';

/** Strings become text nodes, so nothing that a user or a tool wrote is ever read as markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

export function byId(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}

/** Each element's markup as it was drawn, apart from what the reader opens and closes. */
const looks = new WeakMap<Element, string>();

/** Keeps the children that look the same, so that an update keeps the reader's selection, focus and scroll position. */
export function show(parent: Element, drawn: Element[]): void {
  const stale = new Set(parent.children);
  const wanted = drawn.map((element) => {
    const look = element.outerHTML.replaceAll(' open=""', '');
    const kept = [...stale].find((child) => looks.get(child) === look) ?? element;
    looks.set(kept, look);
    stale.delete(kept);
    return kept;
  });
  for (const child of stale) child.remove();
  for (const [at, element] of wanted.entries()) {
    if (parent.children[at] !== element) parent.insertBefore(element, parent.children[at] ?? null);
  }
}

export function titleRow(title: string, badge: string): HTMLElement {
  return el('div', 'row', el('span', 'title', title), el('span', 'badge', badge));
}

/** Shows what stands in backticks as code. */
export function withCode(text: string): Child[] {
  return text.split('`').map((part, at) => (at % 2 === 1 ? el('code', '', part) : part));
}

export function commandBox(command: string): HTMLElement {
  const button = el('button', '', 'Copy');
  const say = (word: string) => () => {
    button.textContent = word;
    setTimeout(() => button.replaceChildren('Copy'), 1500);
  };
  button.onclick = () => navigator.clipboard.writeText(command).then(say('Copied'), say('Select it to copy'));
  return el('div', 'command', el('code', '', command), button);
}

export function emptyState(text: string, command?: string): HTMLElement {
  return el('div', 'card empty', el('p', '', text), command && commandBox(command));
}

export function dotted(...parts: (string | null | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});
const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });

export const dayAndTime = (iso: string): string => DAY_AND_TIME.format(new Date(iso));
export const timeOfDay = (iso: string): string => TIME.format(new Date(iso));
