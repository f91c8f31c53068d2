// Moving between cards: by link, by button and by key.

/** Goes to `item` as a link to it does. @type {(item: Item) => void} */
function visit(item) {
  history.pushState(null, '', addressOf(item));
  dispatchEvent(new HashChangeEvent('hashchange'));
}

class Stepper {
  /**
   * @param {Cards} cards
   * @param {() => void} clearFilters
   */
  constructor(cards, clearFilters) {
    this.cards = cards;
    this.clearFilters = clearFilters;
    /** @type {Card | undefined} */
    this.current = undefined;
    const hasOpen = (/** @type {Item} */ item) => openRemarks(cards.review, item) > 0;
    /** Each key, with its button's text, what it finds, its direction and its test. @type {[string, string, string, number, (item: Item) => boolean][]} */
    const steps = [
      ['k', '↑', 'previous block', -1, () => true],
      ['j', '↓', 'next block', 1, () => true],
      ['p', '↑ Open', 'previous block with open comments', -1, hasOpen],
      ['n', '↓ Open', 'next block with open comments', 1, hasOpen],
      ['u', '↓ Unread', 'next unread block', 1, isToRead],
    ];
    /** @type {Record<string, () => void>} */
    const keys = { '/': () => field('search').focus(), x: () => this.here()?.node.querySelector('input')?.click() };
    for (const [key, text, what, direction, test] of steps) {
      keys[key] = () => this.step(what, direction, test);
      const shown = [text, element('kbd', {}, key), element('span', { class: 'unseen' }, `: go to the ${what}`)];
      byId('steps').append(button(shown, keys[key], { title: `Go to the ${what} (${key})`, 'aria-keyshortcuts': key }));
    }
    document.addEventListener('keydown', (event) => {
      const isTyping = event.target instanceof Element && event.target.closest('input:not([type=checkbox]), select, textarea, dialog');
      const action = lookUp(keys, event.key);
      if (!action || isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      action();
    });
    document.addEventListener('focusin', ({ target }) => {
      const node = target instanceof Element ? target.closest('.card') : null;
      if (node) this.mark(cards.all.find((card) => card.node === node));
    });
    addEventListener('hashchange', () => this.followAddress());
  }

  followAddress() {
    const key = new URLSearchParams(location.hash.slice(1)).get('block');
    const card = this.cards.all.find(({ item }) => item.key === key) ?? this.cards.all.find(({ item }) => item.change?.from === key);
    if (card?.node.hidden) this.clearFilters();
    if (card) this.go(card);
    else if (key) byId('problems').append(notice(`This review has no block ${key}.`));
  }

  /** The card that was gone to last, unless the reader has scrolled away from it. */
  here() {
    const top = byId('toolbar').getBoundingClientRect().bottom;
    const isInSight = (/** @type {Card} */ { node }) => {
      const box = node.getBoundingClientRect();
      return box.bottom > Math.max(top, 0) && box.top < innerHeight;
    };
    if (this.current && isInSight(this.current)) return this.current;
    return byId('changes').getBoundingClientRect().top < top ? this.cards.shown().find(isInSight) : undefined;
  }

  /**
   * @param {string} what
   * @param {number} direction
   * @param {(item: Item) => boolean} test
   */
  step(what, direction, test) {
    const [shown, here] = [this.cards.shown(), this.here()];
    if (direction < 0) shown.reverse();
    const after = here ? shown.indexOf(here) + 1 : 0;
    const next = [...shown.slice(after), ...shown.slice(0, after)].find((card) => test(card.item));
    if (next) this.go(next);
    else announce(`There is no ${what}.`);
  }

  /** @param {Card} card */
  go(card) {
    this.cards.fillSoon(card);
    card.node.focus({ preventScroll: true });
    card.node.scrollIntoView();
    this.mark(card);
    const [shown, state] = [this.cards.shown(), lookUp(STATES, card.item.state ?? '')?.word];
    announce([`${shown.indexOf(card) + 1} of ${shown.length}: ${card.item.label}`, state].filter(Boolean).join(', '));
  }

  /** @param {Card | undefined} card */
  mark(card) {
    this.current?.link.removeAttribute('aria-current');
    this.current = card;
    card?.link.setAttribute('aria-current', 'true');
    const [outline, entry] = [byId('outline'), card?.link].map((node) => node?.getBoundingClientRect());
    if (outline && entry) byId('outline').scrollTop += entry.top - outline.top - outline.height / 2;
  }
}
