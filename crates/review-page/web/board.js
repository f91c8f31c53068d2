// The whole review on screen. It can be given a later state of that review, and keeps the reader's place.

/** The key under which the folio platform's own page keeps the same choice. */
const VIEW_KEY = 'folio-review:view:v3';

class Board {
  /** @param {Review} review */
  constructor(review) {
    this.review = review;
    this.filters = new Filters(review);
    this.ticks = new Ticks(review, () => this.showTicks());
    this.cards = new Cards(review, this.filters, this.ticks);
    this.place = new Place(this.cards);
    this.stepper = new Stepper(this);
    /** @type {ReturnType<typeof layOut>} */
    this.groups = [];
    this.listen();
    byId('review').hidden = false;
    keepClearOfToolbar();
    this.draw();
    this.resume();
  }

  listen() {
    for (const id of FILTERS) {
      field(id).addEventListener('input', () => {
        this.place.letGo();
        this.applyFilters();
        announce(`${this.cards.shown().length} shown`);
      });
    }
    field('view').value = VIEWS.find(([view]) => view === recall(VIEW_KEY))?.[0] ?? 'inline';
    field('view').addEventListener('input', () => {
      const here = this.place.inSight();
      remember(VIEW_KEY, field('view').value);
      for (const card of this.cards.all) card.view = null;
      this.cards.refill(here);
      if (here && this.place.offset() < 0) this.place.hold(here);
    });
    addEventListener('beforeprint', () => this.cards.shown().forEach((card) => this.cards.fill(card)));
    document.addEventListener('selectionchange', () => this.offerComment());
    byId('composer').addEventListener('close', () => document.activeElement === document.body && this.place.inSight()?.node.focus({ preventScroll: true }));
  }

  /** A reload keeps the filters and the place. Otherwise the address says where to start. */
  resume() {
    history.scrollRestoration = 'manual';
    const storageKey = `revpin:place:${this.review.name || location.pathname}`;
    addEventListener('pagehide', () => {
      const place = { filters: FILTERS.map((id) => field(id).value), key: this.place.inSight()?.item.key, offset: this.place.offset(), hash: location.hash };
      remember(storageKey, JSON.stringify(place), 'sessionStorage');
    });
    const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
    /** @type {{filters: string[], key?: string, offset: number, hash: string} | null} */
    const kept = arrival?.type === 'navigate' ? null : JSON.parse(recall(storageKey, 'sessionStorage') ?? 'null');
    if (kept?.hash !== location.hash) {
      this.filters.chooseMine();
      this.applyFilters();
      return this.stepper.followAddress();
    }
    for (const [index, id] of FILTERS.entries()) field(id).value = kept.filters[index];
    field('reader').value ||= '';
    const card = this.cards.all.find(({ item }) => item.key === kept.key);
    this.applyFilters({ first: card });
    if (card && !card.node.hidden) this.place.hold(card, () => this.place.offset() - kept.offset);
  }

  draw() {
    const [{ review }, before] = [this, this.cards.all];
    this.ticks.review = review;
    this.filters.update(review);
    this.cards.update(review);
    if (before.length !== this.cards.all.length || before.some((card, index) => card !== this.cards.all[index])) this.groups = layOut(this.cards.all);
    showMasthead(review);
    showGate(review);
    showHeatMap(review);
    showRest(review);
    showStrandedDrafts(review);
    const side = (/** @type {string} */ name) => draftButton(name, draftKey(review, name), () => composeReview(this.review, name === 'Approve', this.ticks));
    for (const id of ['sides', 'finish']) if (review.session && !byId(id).hasChildNodes()) refill(id, side('Approve'), side('Request changes'));
    this.showTicks();
  }

  /**
   * @param {Review} review
   * @param {Cause} cause
   */
  update(review, cause) {
    const [here, offset, wasShown] = [scrollY > 0 ? this.place.inSight() : undefined, this.place.offset(), this.cards.shown()];
    this.review = review;
    this.draw();
    if (cause === 'push') this.filters.chooseMine();
    // A card goes only when the reader has themselves finished with it.
    const stays = (/** @type {Card} */ { item }) => cause === 'others' || (cause === 'me' && (isToRead(item) || openRemarks(review, item) > 0));
    this.applyFilters({ first: here, kept: new Set(wasShown.filter(stays)) });
    const [next] = this.stepper.onwards(1);
    if (here?.node.isConnected && !here.node.hidden) this.place.hold(here, () => this.place.offset() - offset);
    else if (here && next) this.stepper.go(next);
    else if (here) byId('gate').focus();
  }

  /** @param {{first?: Card, kept?: Set<Card>}} options */
  applyFilters({ first, kept } = {}) {
    const [test, { cards }] = [this.filters.test(), this];
    for (const card of cards.all) card.node.hidden = card.link.hidden = !(kept?.has(card) || test(card));
    for (const { nodes, cards } of this.groups) for (const node of nodes) node.hidden = cards.every((card) => card.node.hidden);
    const [shown, all] = [cards.shown(), cards.all].map((cards) => cards.filter((card) => card.item.list === 'changed').length);
    const isDone = this.review.left && !this.review.items.some((item) => this.filters.isMine(item));
    const isFiltered = cards.shown().length < cards.all.length || Boolean(field('reader').value);
    refill('shown', isDone && 'Nothing is left for you. ', isFiltered ? [`${shown} of ${count(all, 'block')} shown `, button('Show all', () => this.showAll())] : count(all, 'block'));
    cards.refill(first);
  }

  showAll() {
    this.filters.clear();
    this.applyFilters();
  }

  showTicks() {
    const ticked = new Set(this.ticks.all().map(({ key }) => key));
    for (const node of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('[data-key]'))) node.classList.toggle('ticked', ticked.has(node.dataset.key ?? ''));
    for (const { item, node } of this.cards.all) {
      const box = node.querySelector('input');
      if (box) box.checked = ticked.has(item.key);
    }
    byId('ticked').textContent = ticked.size ? `, and ${ticked.size} ticked` : '';
    this.ticks.showTray();
  }

  /** The words are taken now, since a tap on the button may end the selection. */
  offerComment() {
    const anchor = getSelection()?.isCollapsed ? null : getSelection()?.anchorNode;
    const card = anchor && this.cards.all.find(({ node, item }) => node.contains(anchor) && canBeCommented(item));
    const selected = card && selectedWords(card);
    if (!card || !selected) return void setTimeout(() => getSelection()?.isCollapsed && showLine('quote'), 300);
    this.place.mark(card);
    showLine('quote', [button('Comment on the selected words', () => {
      showLine('quote');
      composeComment(this.review, card.item, selected);
    }, { 'aria-keyshortcuts': 'c' })]);
  }
}

/** The toolbar stays at the top, and its height depends on the fonts and the width. */
function keepClearOfToolbar() {
  const measure = () => document.documentElement.style.setProperty('--toolbar', `${byId('toolbar').offsetHeight}px`);
  measure();
  new ResizeObserver(measure).observe(byId('toolbar'));
}
