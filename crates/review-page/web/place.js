// Where the reader is: the one card that is marked, and that keys act on.

/** A jump has landed once this many frames in a row needed no correction. */
const STILL_FRAMES = 12;

/** With fewer pixels in sight, a card shows its frame and none of its text. */
const ENOUGH = 90;

/** Where the readable part of the window starts. */
const topEdge = () => (getComputedStyle(byId('toolbar')).position === 'sticky' ? byId('toolbar').offsetHeight : 0) + 8;

class Place {
  /** @param {Cards} cards */
  constructor(cards) {
    this.cards = cards;
    /** @type {Card | undefined} */
    this.card = undefined;
    /** The next frame of a jump that is under way. */
    this.frame = 0;
    for (const sign of ['wheel', 'touchmove', 'mousedown']) addEventListener(sign, () => this.letGo(), { passive: true });
    addEventListener('scroll', () => this.followScrolling(), { passive: true });
    document.addEventListener('focusin', ({ target }) => this.markAround(target));
  }

  /** @param {EventTarget | null} target */
  markAround(target) {
    const node = target instanceof Element ? target.closest('.card') : null;
    if (node) this.mark(this.cards.all.find((card) => card.node === node));
  }

  /** The marked card, provided that it can be seen. */
  inSight() {
    const box = this.card?.node.isConnected && this.card.node.getBoundingClientRect();
    const seen = box && Math.min(box.bottom, innerHeight) - Math.max(box.top, topEdge());
    return box && seen && seen >= Math.min(ENOUGH, box.height - 1) ? this.card : undefined;
  }

  followScrolling() {
    if (this.frame || this.inSight()) return;
    const { left, width } = byId('changes').getBoundingClientRect();
    const found = [ENOUGH, ENOUGH + 48, innerHeight / 3].map((down) => document.elementFromPoint(left + width / 2, topEdge() + down)?.closest('.card'));
    this.markAround(found.find(Boolean) ?? null);
  }

  /** How far below the top edge the marked card starts. */
  offset() {
    return (this.card?.node.getBoundingClientRect().top ?? 0) - topEdge();
  }

  /**
   * Cards out of sight have only an estimated height, and take their real one as they come near. So
   * one scroll falls short, and it is corrected until the card stays where it is or the reader moves.
   * @param {Card} card
   * @param {() => number} distance How far there is still to scroll.
   */
  hold(card, distance = () => this.offset()) {
    this.letGo();
    this.mark(card);
    let [still, left] = [0, { scrolled: NaN, place: NaN }];
    const correct = () => {
      const [before, needed] = [scrollY, distance()];
      const hasReaderMoved = Math.abs(before + needed - left.place) < 1 && Math.abs(before - left.scrolled) >= 1;
      if (!hasReaderMoved && Math.abs(needed) >= 1) scrollBy(0, needed);
      still = scrollY === before ? still + 1 : 0;
      left = { scrolled: scrollY, place: before + needed };
      const isOver = hasReaderMoved || card.node.hidden || (still >= STILL_FRAMES && document.body.dataset.filling !== 'true');
      this.frame = isOver ? 0 : requestAnimationFrame(correct);
      if (hasReaderMoved) this.followScrolling();
    };
    correct();
  }

  letGo() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
  }

  /** @param {Card | undefined} card */
  mark(card) {
    const earlier = this.card;
    if (card === earlier) return;
    this.card = card;
    if (earlier && earlier.node === document.activeElement) earlier.node.blur();
    for (const node of [earlier?.link, earlier?.node]) node?.removeAttribute('aria-current');
    for (const node of [card?.link, card?.node]) node?.setAttribute('aria-current', 'true');
    const [outline, entry] = [byId('outline'), card?.link].map((node) => node?.getBoundingClientRect());
    if (outline && entry) byId('outline').scrollTop += entry.top - outline.top - outline.height / 2;
  }
}
