// Making elements. Text is only ever added as text.

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Record<string, string | undefined>} attributes
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Name]}
 */
function element(name, attributes, ...children) {
  const made = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) if (value !== undefined) made.setAttribute(key, value);
  return append(made, ...children);
}

/**
 * @template {HTMLElement} Parent
 * @param {Parent} parent
 * @param {...(Child | Child[])} children
 * @returns {Parent}
 */
function append(parent, ...children) {
  for (const child of children.flat()) if (child) parent.append(child);
  return parent;
}

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string, ...children: (Child | Child[])[]) => void} */
function refill(id, ...children) {
  byId(id).replaceChildren();
  append(byId(id), ...children);
}

/** Fills one of the lines at the foot of the window, or with nothing hides it. @type {(id: string, children?: Child[] | Child) => void} */
function showLine(id, children) {
  refill(id, children);
  byId(id).hidden = !children;
}

/** Says `text` there, until the reader does something else. @type {(text: string) => void} */
function tell(text) {
  showLine('outcome', [element('span', {}, message(text)), button('Dismiss', () => showLine('outcome'))]);
  announce(text);
}

/** One of revpin's messages as a sentence. @type {(text: string) => string} */
const sentence = (text) => text.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, '.');

/** @type {(id: string) => HTMLInputElement | HTMLSelectElement} */
const field = (id) => /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(id));

/** @type {(text: Child | Child[], action: () => void, attributes?: Record<string, string | undefined>) => HTMLButtonElement} */
function button(text, action, attributes = {}) {
  const made = element('button', { type: 'button', ...attributes }, text);
  made.addEventListener('click', action);
  return made;
}

/** @type {(value: string, text?: string) => HTMLOptionElement} */
const option = (value, text = value) => element('option', { value }, text);

/**
 * A link to another page, or only its text if `url` is not a web address.
 * @type {(text: string, url: string | null | undefined, className?: string) => HTMLElement}
 */
function link(text, url, className) {
  const isWeb = /^https?:\/\//.test(url ?? '');
  if (!url || !isWeb) return element('span', {}, text);
  return element('a', { href: url, target: '_blank', rel: 'noreferrer', class: className }, text);
}

/** @type {(text: string, tone?: string) => HTMLElement} */
const badge = (text, tone = '') => element('span', { class: `badge ${tone}` }, text);

/** @type {(...children: (Child | Child[])[]) => HTMLElement} */
const notice = (...children) => element('div', { class: 'notice' }, ...children);

/** A message in which backticks mark code. @type {(text: string) => Child[]} */
const message = (text) => text.split('`').map((part, index) => (index % 2 ? element('code', {}, part) : part));

/** @type {(time: string) => HTMLElement} */
const day = (time) => element('time', { datetime: time, title: time }, time.slice(0, 10));

/** @type {(number: number, noun: string) => string} */
const count = (number, noun) => `${number} ${noun}${number === 1 ? '' : 's'}`;

/** Tells a screen reader. @type {(text: string) => void} */
function announce(text) {
  byId('live').textContent = text;
}

/** @type {<Thing>(things: Thing[], keyOf: (thing: Thing) => string) => Map<string, Thing[]>} */
function grouped(things, keyOf) {
  const groups = new Map();
  for (const thing of things) {
    const key = keyOf(thing);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(thing);
  }
  return groups;
}

/** A label may be any text, `constructor` too. @type {<Value>(table: Record<string, Value> | undefined, key: string) => Value | undefined} */
const lookUp = (table, key) => (table && Object.hasOwn(table, key) ? table[key] : undefined);

/** What a browser that refuses storage would have kept, for as long as the page is open. @type {Map<string, string | null>} */
const unstored = new Map();

/** @type {(key: string, where?: 'localStorage' | 'sessionStorage') => string | null} */
function recall(key, where = 'localStorage') {
  try {
    return unstored.has(key) ? unstored.get(key) ?? null : window[where].getItem(key);
  } catch {
    return null;
  }
}

/** @type {() => string[]} */
function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

/** With null, it forgets. @type {(key: string, value: string | null, where?: 'localStorage' | 'sessionStorage') => void} */
function remember(key, value, where = 'localStorage') {
  try {
    if (value === null) window[where].removeItem(key);
    else window[where].setItem(key, value);
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
    announce('This browser keeps nothing for the next visit.');
  }
}

/** Whether it worked. @type {(text: string) => Promise<boolean>} */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
