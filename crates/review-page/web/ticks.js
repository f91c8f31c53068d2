// The blocks that the reader has ticked. A tick is on one version, and is gone when that is.

/** Ticks on other versions are kept for other tabs, up to this many. */
const MOST_TICKS = 10_000;

/** @type {(item: Item) => boolean} */
const canBeTicked = (item) => item.state !== null && !/[\s,]/.test(item.label);

class Ticks {
  /**
   * @param {Review} review
   * @param {() => void} changed
   */
  constructor(review, changed) {
    this.review = review;
    this.changed = changed;
    this.storageKey = `revpin:ticks:${review.name || location.pathname}`;
    /** @type {Set<string>} */
    this.lines = new Set();
    /** What Clear took away, until anything else is ticked. @type {Item[]} */
    this.cleared = [];
    this.read();
    addEventListener('storage', ({ key }) => {
      if (key !== this.storageKey) return;
      this.read();
      changed();
    });
  }

  /** @param {Item} item */
  static line({ key, version, change }) {
    return [key, version, change?.head?.section, change?.aspects].join(' ');
  }

  /** Another tab may have ticked more. */
  read() {
    const kept = recall(this.storageKey);
    if (kept !== null) this.lines = new Set(kept.split('\n'));
  }

  /** @param {Item} item */
  has(item) {
    return this.lines.has(Ticks.line(item));
  }

  all() {
    return this.review.items.filter((item) => canBeTicked(item) && this.has(item));
  }

  /** @param {Item} item */
  box(item) {
    const box = element('input', { type: 'checkbox', 'aria-label': `I have read ${item.label}` });
    box.checked = this.has(item);
    box.addEventListener('change', () => this.set([item], box.checked));
    return element('label', { class: 'tick' }, box, 'I have read this');
  }

  /**
   * @param {Item[]} items
   * @param {boolean} isTicked
   * @param {Item[]} cleared
   */
  set(items, isTicked, cleared = []) {
    this.read();
    for (const item of items) this.lines[isTicked ? 'add' : 'delete'](Ticks.line(item));
    remember(this.storageKey, [...this.lines].slice(-MOST_TICKS - this.review.items.length).join('\n'));
    this.cleared = cleared;
    this.changed();
    announce(`${this.all().length} ticked`);
  }

  signOff() {
    const ticked = this.all();
    if (ticked.length) composeVerdict(this.review, ticked, 'verdict', () => this.set(ticked, false));
    else announce('Nothing is ticked.');
  }

  showTray() {
    const [ticked, { cleared }] = [this.all(), this];
    const hadFocus = byId('tray').contains(document.activeElement);
    if (cleared.length) showLine('tray', [`${count(cleared.length, 'tick')} cleared`, button('Undo', () => this.set(cleared, true))]);
    else showLine('tray', ticked.length > 0 && [
      element('strong', {}, `${ticked.length} ticked`),
      draftButton(this.review.session ? 'Sign off' : 'Copy the verdict', draftKey(this.review, 'verdict'), () => this.signOff(), { class: 'primary', 'aria-keyshortcuts': 's' }),
      button('Clear', () => this.set(ticked, false, ticked)),
    ]);
    if (hadFocus) byId('tray').querySelector('button')?.focus();
  }
}
