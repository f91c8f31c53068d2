// Moving between cards: by link, by button and by key.

/** Goes to the address of a card. @type {(address: string) => void} */
function visit(address) {
  history.pushState(null, '', address);
  dispatchEvent(new HashChangeEvent('hashchange'));
}

class Stepper {
  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    const hasOpen = (/** @type {Item} */ item) => openRemarks(board.review, item) > 0;
    /** Each key, with its button's text, what it finds, its direction and its test. @type {[string, string, string, number, (item: Item) => boolean][]} */
    const steps = [
      ['k', '↑', 'previous block', -1, () => true],
      ['j', '↓', 'next block', 1, () => true],
      ['p', '↑ Open', 'previous block with open comments', -1, hasOpen],
      ['n', '↓ Open', 'next block with open comments', 1, hasOpen],
      ['u', '↓ Unread', 'next unread block', 1, (item) => isToRead(item) && !board.ticks.has(item)],
    ];
    /** @type {Record<string, () => void>} */
    const keys = {
      '/': () => field('search').focus(),
      x: () => this.withMarked(({ item }) => canBeTicked(item) && board.ticks.set([item], !board.ticks.has(item))),
      c: () => this.withMarked((card) => canBeCommented(card.item) && composeComment(board.review, card.item, selectedWords(card))),
      s: () => board.ticks.signOff(),
      a: () => board.review.session && composeReview(board.review, true, board.ticks),
    };
    for (const [key, text, what, direction, test] of steps) {
      keys[key] = () => this.step(what, direction, test);
      const shown = [text, element('kbd', {}, key), element('span', { class: 'unseen' }, `: go to the ${what}`)];
      byId('steps').append(button(shown, keys[key], { title: `Go to the ${what} (${key})`, 'aria-keyshortcuts': key }));
    }
    document.addEventListener('keydown', (event) => this.press(event, keys));
    addEventListener('hashchange', () => this.followAddress());
    // A browser would do nothing for a link to the address that it shows already.
    document.addEventListener('click', (event) => {
      const address = /** @type {Element} */ (event.target).closest('a[href^="#block="]')?.getAttribute('href');
      if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      visit(address);
    });
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Record<string, () => void>} keys
   */
  press(event, keys) {
    const target = /** @type {Element} */ (event.target);
    const isTyping = target.closest('input:not([type=checkbox]), select, textarea') || document.querySelector('dialog[open]');
    const seeksHit = event.key === 'Enter' && target.matches('#search, .card') && field('search').value.trim();
    const action = seeksHit ? () => this.toHit(target.matches('.card'), event.shiftKey ? -1 : 1) : !isTyping && lookUp(keys, event.key);
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return this.board.place.letGo();
    event.preventDefault();
    action();
  }

  /** @param {(card: Card) => void} action */
  withMarked(action) {
    const card = this.board.place.inSight();
    if (card) action(card);
    else announce('No block is marked. Press j to go to one.');
  }

  followAddress() {
    const [key, { all }] = [new URLSearchParams(location.hash.slice(1)).get('block'), this.board.cards];
    const card = all.find(({ item }) => item.key === key) ?? all.find(({ item }) => item.change?.from === key);
    if (card?.node.hidden) this.board.showAll();
    if (card) this.go(card);
    else if (key) byId('problems').append(notice(`This review has no block ${key}.`));
  }

  /** The shown cards, from the one after the marked one round to it. @param {number} direction */
  onwards(direction) {
    const all = direction < 0 ? [...this.board.cards.all].reverse() : this.board.cards.all;
    const after = all.findIndex((card) => card === this.board.place.card) + 1;
    return [...all.slice(after), ...all.slice(0, after)].filter((card) => !card.node.hidden);
  }

  /**
   * @param {string} what
   * @param {number} direction
   * @param {(item: Item) => boolean} test
   */
  step(what, direction, test) {
    const next = this.onwards(direction).find((card) => test(card.item));
    if (next) this.go(next);
    else tell(`There is no ${what}.`);
  }

  /**
   * Goes to the first or the next card that the search found, and to the phrase in it.
   * @param {boolean} isNext
   * @param {number} direction
   */
  toHit(isNext, direction) {
    const [card] = isNext ? this.onwards(direction) : this.board.cards.shown();
    if (!card) return announce('Nothing was found.');
    this.go(card);
    const [hit] = card.hits ?? [];
    for (const fold of card.node.querySelectorAll('details')) fold.open ||= Boolean(card.hits?.some((range) => range.intersectsNode(fold)));
    const { place } = this.board;
    if (hit) place.hold(card, () => Math.max(place.offset(), hit.getBoundingClientRect().top - innerHeight / 2));
  }

  /** @param {Card} card */
  go(card) {
    const { cards, place } = this.board;
    showLine('outcome');
    cards.fillSoon(card);
    cards.fill(card);
    card.node.focus({ preventScroll: true });
    place.hold(card);
    const [shown, state] = [cards.shown(), lookUp(STATES, card.item.state ?? '')?.word];
    announce([`${shown.indexOf(card) + 1} of ${shown.length}: ${card.item.label}`, state].filter(Boolean).join(', '));
  }
}
