// One card for each item. All exist at once, and their bodies are filled a few at a time, so that a long review opens as fast as a short one.

/** How long one turn of filling may keep the page busy, in milliseconds. */
const TURN = 12;

/** An edit is shown once where at least this many blocks have it. */
const FEWEST_ALIKE = 3;

const VIEWS = [['inline', 'Rendered'], ['side-by-side', 'Side by side'], ['word', 'Source']];

/** @type {(item: Item) => string} */
const addressOf = (item) => `#block=${encodeURIComponent(item.key)}`;

/** @type {(state: string) => HTMLElement} */
function stateBadge(state) {
  const { sign, word, tone } = lookUp(STATES, state) ?? STATES.unknown;
  return element('span', { class: `badge state ${tone}` }, element('span', { 'aria-hidden': 'true' }, `${sign} `), word);
}

/** @type {(item: Item) => boolean} */
const canBeCommented = (item) => item.target === 'block' && item.list !== 'orphaned';

class Cards {
  /**
   * @param {Review} review
   * @param {Filters} filters
   * @param {Ticks} ticks
   */
  constructor(review, filters, ticks) {
    this.review = review;
    this.filters = filters;
    this.ticks = ticks;
    this.timer = 0;
    /** @type {Card[]} */
    this.all = [];
    /** The shown cards with each edit. @type {Map<string, Card[]>} */
    this.byEdit = new Map();
  }

  /** A card that there is already is kept, and with it what the reader has unfolded. @param {Review} review */
  update(review) {
    const known = new Map(this.all.map((card) => [`${card.item.list} ${card.item.key}`, card]));
    this.review = review;
    this.all = review.items.map((item) => {
      const card = known.get(`${item.list} ${item.key}`) ?? {
        item,
        node: element('article', { class: `card ${item.list}`, tabindex: '-1', 'aria-label': item.label, 'data-label': item.label }),
        link: element('li', {}),
        isFilled: false,
        view: null,
      };
      known.delete(`${item.list} ${item.key}`);
      card.link.replaceChildren(outlineEntry(review, item));
      return Object.assign(card, { item, searchable: undefined });
    });
  }

  shown() {
    return this.all.filter((card) => !card.node.hidden);
  }

  /** Fills what is shown again, from `first` on and then from the top. @param {Card} [first] */
  refill(first) {
    for (const card of this.all) card.isFilled = false;
    this.byEdit = grouped(this.shown(), ({ item }) => (canBeTicked(item) && this.diffOf(item)?.edit) || '');
    this.byEdit.delete('');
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
      this.draw(card);
      this.filters.search.highlight(card);
    } catch (error) {
      card.node.replaceChildren(notice(`${card.item.label} cannot be shown, since its data is damaged (${error}). Write the page again.`));
    }
  }

  /** Only what would look different is made anew, so that a comment elsewhere disturbs nobody's reading. @param {Card} card */
  draw(card) {
    const { item, node } = card;
    const [view, alike] = [card.view ?? field('view').value, this.alike(item)];
    const replies = item.threads.map(({ id }) => lookUp(this.review.files['discussion.json']?.threads, id));
    const ofText = JSON.stringify([this.review.view, view, this.filters.since(item)?.title, alike.length, alike[0]?.item.key]);
    const ofAll = ofText + JSON.stringify([{ ...item, text: null }, replies, field('comments').value], (key, value) => (key === 'updatedAt' ? null : value));
    if (card.drawn?.ofAll === ofAll) return;
    const text = card.drawn?.ofText === ofText ? card.drawn.text : this.text(card, view, alike);
    const [beside, hadFocus] = [notes(this.review, item, this.filters), node.contains(document.activeElement)];
    const body = element('div', { class: `body ${view}` }, text, beside.length > 0 && element('div', { class: 'notes' }, beside));
    node.replaceChildren(this.head(card), body, this.actions(card, view));
    card.drawn = { ofAll, ofText, text };
    if (hadFocus) node.focus({ preventScroll: true });
  }

  /** What must be read before `item` is ticked. A look that gave no verdict vouches for nothing. @param {Item} item */
  diffOf(item) {
    const since = this.filters.since(item);
    return since?.wasRead ? since.diff : item.text?.diff;
  }

  /** The shown cards that have the very same edit as `item`, if they are many. @param {Item} item */
  alike(item) {
    const cards = (canBeTicked(item) && this.byEdit.get(this.diffOf(item)?.edit ?? '')) || [];
    return cards.length >= FEWEST_ALIKE ? cards : [];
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

  /**
   * @param {Card} card
   * @param {string} view
   * @param {Card[]} alike
   */
  text(card, view, alike) {
    const [since, own] = [this.filters.since(card.item), content(this.review, card.item, this.diffOf(card.item), view)];
    const tickAll = () => this.ticks.set(this.alike(card.item).map(({ item }) => item), true);
    const isRepeat = alike.length > 0 && alike[0] !== card;
    const shown = [
      since && element('p', { class: 'since' }, since.title),
      ...(since && !since.wasRead ? [...content(this.review, card.item, since.diff, view), element('p', { class: 'since' }, 'That look gave no verdict, so here is the whole change')] : []),
      ...(isRepeat ? [folded(false, `The very same edit as in ${alike[0].item.label}`, element('div', {}, own))] : own),
      alike[0] === card && element('p', { class: 'aside' }, `${alike.length - 1} more blocks have this very edit, and no other. `, button(`Tick all ${alike.length}`, tickAll)),
    ];
    return shown.some(Boolean) && element('div', { class: 'content' }, shown);
  }

  /**
   * @param {Card} card
   * @param {string} view
   */
  actions(card, view) {
    const [{ item }, { review }] = [card, this];
    const share = button('Copy link', async () => {
      share.textContent = (await copy(new URL(addressOf(item), location.href).href)) ? 'Link copied' : 'Copy the link of its title';
    });
    const judge = () => composeVerdict(review, [item], `verdict ${item.key}`, () => this.ticks.set([item], false));
    return element('footer', {},
      item.state && (canBeTicked(item) ? this.ticks.box(item) : element('span', { class: 'quiet' }, 'No verdict can name this, since it has a space or a comma.')),
      canBeCommented(item) && draftButton('Comment', draftKey(review, `comment ${item.key}`), () => composeComment(review, item, selectedWords(card))),
      canBeTicked(item) && draftButton('Verdict', draftKey(review, `verdict ${item.key}`), judge),
      // The address of a served page is a secret.
      !review.settings.isServed && share,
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

/** What is selected in the text of `card`. Deleted words count only where nothing else is selected. @type {(card: Card) => string} */
function selectedWords({ node }) {
  const range = getSelection()?.rangeCount ? getSelection()?.getRangeAt(0) : undefined;
  if (!range || !node.querySelector('.content')?.contains(range.commonAncestorContainer)) return '';
  const copied = range.cloneContents();
  for (const line of copied.querySelectorAll('[data-old], [data-new], p, li, tr')) line.append('\n');
  for (const cell of copied.querySelectorAll('td, th')) cell.append(' ');
  const all = copied.textContent?.trim() ?? '';
  for (const deleted of copied.querySelectorAll('del')) deleted.remove();
  return copied.textContent?.trim() || all;
}
