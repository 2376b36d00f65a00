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

export interface Item {
  /** Equal for two items that look the same. */
  key: string;
  draw(): HTMLElement;
}

export function item(data: unknown, draw: () => HTMLElement): Item {
  return { key: JSON.stringify(data), draw };
}

const keys = new WeakMap<Element, string>();

/** Leaves unchanged items alone, so that an update keeps the reader's selection, focus and scroll position. */
export function show(parent: Element, items: Item[]): void {
  const wanted = new Set(items.map(({ key }) => key));
  const existing = new Map<string | undefined, Element>();
  for (const child of [...parent.children]) {
    const key = keys.get(child) ?? '';
    if (wanted.has(key) && !existing.has(key)) existing.set(key, child);
    else child.remove();
  }
  items.forEach(({ key, draw }, at) => {
    const element = existing.get(key) ?? draw();
    existing.delete(key);
    keys.set(element, key);
    if (parent.children[at] !== element) parent.insertBefore(element, parent.children[at] ?? null);
  });
}

/** `show` for values that are all drawn alike. */
export function showEach<Value>(id: string, values: Value[], draw: (value: Value) => HTMLElement): void {
  const items = values.map((value) => item(value, () => draw(value)));
  show(byId(id), items);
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

export function emptyState(text: string, command?: string): Item {
  return item(text, () => el('div', 'card empty', el('p', '', text), command && commandBox(command)));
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
