// The blocks that the reader has ticked. A tick is on one version, and is gone when that is.

class Ticks {
  /** @param {Review} review */
  constructor(review) {
    this.review = review;
    this.storageKey = `revpin:ticks:${review.name || location.pathname}`;
    const kept = new Set((recall(this.storageKey) ?? '').split('\n'));
    /** @type {Set<Item>} */
    this.items = new Set(review.items.filter((item) => item.state && kept.has(Ticks.line(item))));
    /** @type {Map<Item, HTMLInputElement>} */
    this.boxes = new Map();
    this.showTray();
  }

  /** @param {Item} item */
  static line(item) {
    return `${item.key} ${item.version}`;
  }

  /** @param {Item} item */
  box(item) {
    const box = element('input', { type: 'checkbox', 'aria-label': `I have read ${item.label}` });
    box.checked = this.items.has(item);
    box.addEventListener('change', () => this.set([item], box.checked));
    this.boxes.set(item, box);
    return element('label', { class: 'tick' }, box, 'I have read this');
  }

  /**
   * @param {Item[]} items
   * @param {boolean} isTicked
   */
  set(items, isTicked) {
    for (const item of items) {
      if (isTicked) this.items.add(item);
      else this.items.delete(item);
      const box = this.boxes.get(item);
      if (box) box.checked = isTicked;
    }
    remember(this.storageKey, [...this.items].map(Ticks.line).join('\n'));
    this.showTray();
    announce(`${this.items.size} ticked`);
  }

  showTray() {
    const ticked = this.review.items.filter((item) => this.items.has(item));
    byId('tray').hidden = ticked.length === 0;
    byId('tray').replaceChildren(
      element('strong', {}, `${ticked.length} ticked`),
      button('Copy the verdict', () => composeVerdict(this.review, ticked), { class: 'primary' }),
      button('Clear', () => this.set(ticked, false)),
    );
  }
}
