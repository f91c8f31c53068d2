// One card for each item. All exist at once, and their bodies are filled a few at a time, so that a long review opens as fast as a short one.

/** How long one turn of filling may keep the page busy, in milliseconds. */
const TURN = 12;

const VIEWS = [['inline', 'Rendered'], ['side-by-side', 'Side by side'], ['word', 'Source']];

/** @type {(item: Item) => string} */
const addressOf = (item) => `#block=${encodeURIComponent(item.key)}`;

/** @type {(state: string) => HTMLElement} */
function stateBadge(state) {
  const { sign, word, tone } = lookUp(STATES, state) ?? STATES.unknown;
  return element('span', { class: `badge state ${tone}` }, element('span', { 'aria-hidden': 'true' }, `${sign} `), word);
}

class Cards {
  /**
   * @param {Review} review
   * @param {Filters} filters
   */
  constructor(review, filters) {
    this.review = review;
    this.filters = filters;
    this.ticks = new Ticks(review);
    this.timer = 0;
    /** @type {Card[]} */
    this.all = review.items.map((item) => ({
      item,
      node: element('article', { class: `card ${item.list}`, tabindex: '-1', 'aria-label': item.label, 'data-label': item.label }),
      link: outlineEntry(review, item),
      isFilled: false,
      view: null,
    }));
  }

  shown() {
    return this.all.filter((card) => !card.node.hidden);
  }

  /** Fills what is shown again, from `first` on and then from the top. @param {Card} [first] */
  refill(first) {
    for (const card of this.all) card.isFilled = false;
    this.fillSoon(first);
  }

  /** @param {Card} [first] */
  fillSoon(first) {
    clearTimeout(this.timer);
    const shown = this.shown();
    const start = Math.max(first ? shown.indexOf(first) - 2 : 0, 0);
    const waiting = [...shown.slice(start), ...shown.slice(0, start)].filter((card) => !card.isFilled).reverse();
    const turn = () => {
      const end = performance.now() + TURN;
      for (let filled = 0; waiting.length && (filled < 8 || performance.now() < end); filled++) this.fill(/** @type {Card} */ (waiting.pop()));
      document.body.dataset.filling = String(waiting.length > 0);
      if (waiting.length) this.timer = setTimeout(turn, TURN);
    };
    turn();
  }

  /** @param {Card} card */
  fill(card) {
    if (card.isFilled) return;
    card.isFilled = true;
    try {
      card.node.replaceChildren(this.head(card), ...this.body(card));
    } catch (error) {
      card.node.replaceChildren(notice(`${card.item.label} cannot be shown, since its data is damaged (${error}). Write the page again.`));
    }
  }

  /** @param {Card} card */
  head({ item }) {
    const lines = item.change?.head?.lines;
    const about = [item.about, lines && (lines[0] === lines[1] ? `line ${lines[0]}` : `lines ${lines[0]}–${lines[1]}`)];
    const isPage = item.target === 'page' && this.review.settings.root !== null && this.review.settings.root !== './';
    const preview = isPage && new URL(this.review.settings.root + item.label.split('/').map(encodeURIComponent).join('/'), location.href).href;
    return element('header', {},
      element('div', {},
        element('h4', {}, element('a', { href: addressOf(item) }, item.label)),
        element('p', {}, about.filter(Boolean).join(' · '), preview && [' · ', link('Open the preview', preview)])),
      item.state && stateBadge(item.state));
  }

  /** @param {Card} card */
  body(card) {
    const { item } = card;
    const since = this.filters.since(item);
    const view = card.view ?? field('view').value;
    const shown = [since && element('p', { class: 'since' }, since.title), ...content(this.review, item, since?.diff ?? item.text?.diff, view)];
    const beside = notes(this.review, item, this.filters);
    const body = element('div', { class: `body ${view}` },
      shown.some(Boolean) && element('div', { class: 'content' }, shown),
      beside.length > 0 && element('div', { class: 'notes' }, beside));
    return [body, this.actions(card, view)];
  }

  /**
   * @param {Card} card
   * @param {string} view
   */
  actions(card, view) {
    const { item } = card;
    const share = button('Copy link', async () => {
      share.textContent = (await copy(new URL(addressOf(item), location.href).href)) ? 'Link copied' : 'Copy the link of its title';
    });
    const canBeNamed = !/[\s,]/.test(item.label);
    return element('footer', {},
      item.state && (canBeNamed ? this.ticks.box(item) : element('span', { class: 'quiet' }, 'No verdict can name this, since it has a space or a comma.')),
      item.target === 'block' && item.list !== 'orphaned' && button('Comment', () => composeComment(this.review, item)),
      item.state && canBeNamed && button('Verdict', () => composeVerdict(this.review, [item])),
      share,
      item.text?.diff && this.viewChooser(card, view));
  }

  /**
   * @param {Card} card
   * @param {string} view
   */
  viewChooser(card, view) {
    const isProse = card.item.text?.diff?.source !== undefined;
    const names = VIEWS.map(([value, name]) => option(value, value === 'inline' && !isProse ? 'Inline' : name));
    const chooser = element('select', { 'aria-label': `View of ${card.item.label}` }, names);
    chooser.value = view;
    chooser.addEventListener('change', () => {
      Object.assign(card, { view: chooser.value, isFilled: false });
      this.fill(card);
      card.node.querySelector('select')?.focus();
    });
    return chooser;
  }
}
