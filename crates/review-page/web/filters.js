// What the toolbar lets through.

const FILTERS = ['search', 'show', 'comments', 'reader'];

class Filters {
  /** @param {Review} review */
  constructor(review) {
    this.review = review;
    this.search = new Search();
    const { moves, kinds } = review.settings;
    append(field('comments'), option('', 'All'), option('live', 'Open or addressed'),
      element('optgroup', { label: 'Status' }, Object.keys(moves).map((status) => option(status))),
      element('optgroup', { label: 'Kind' }, [...kinds, 'thread'].map((kind) => option(kind))));
    if (review.left) field('show').append(option('mine', 'Left for me'));
  }

  /** @param {Review} review */
  update(review) {
    this.review = review;
    const chosen = field('reader').value;
    const readers = new Set(review.items.flatMap((item) => [...item.verdicts, ...item.seen].map(({ reviewer }) => reviewer)));
    refill('reader', option('', 'The base'), [...readers].sort().map((name) => option(name, `${name} looked`)));
    field('reader').value = readers.has(chosen) ? chosen : '';
  }

  /** @param {Item} item */
  isMine(item) {
    return item.list === 'rendered' ? isToRead(item) : Boolean(this.review.left?.has(item.label));
  }

  /** What is left for the viewer, as it has changed since they last looked. With nothing left, everything. */
  chooseMine() {
    this.clear();
    if (!this.review.items.some((item) => this.isMine(item))) return;
    const readers = [...field('reader').querySelectorAll('option')].map(({ value }) => value);
    field('show').value = 'mine';
    field('reader').value = readers.find((name) => name.toLowerCase() === this.review.viewer?.toLowerCase()) ?? '';
  }

  clear() {
    for (const id of ['search', 'comments', 'reader']) field(id).value = '';
    field('show').value = 'all';
  }

  /** @param {ReviewComment} comment */
  showsComment(comment) {
    const wanted = field('comments').value;
    return wanted === 'live' ? isOpen(this.review, comment) : ['', comment.status, comment.review.kind].includes(wanted);
  }

  /** @param {Thread} thread */
  showsThread(thread) {
    return ['', 'thread', ...(thread.state === 'resolved' ? ['resolved'] : ['live', 'open'])].includes(field('comments').value);
  }

  /** When the chosen reader saw `item`, oldest first. @param {Item} item @returns {Seen[]} */
  readings(item) {
    const judged = item.verdicts.map((verdict) => ({ reviewer: verdict.reviewer, commit: verdict.commit ?? '', edited: !stands(verdict) }));
    return [...judged, ...item.seen].filter(({ reviewer }) => reviewer === field('reader').value);
  }

  /** What changed since the chosen reader last saw it, if the data has that. @param {Item} item */
  since(item) {
    const last = this.readings(item).at(-1);
    const diff = lookUp(item.text?.since, last?.commit ?? '');
    if (!last || !diff) return undefined;
    const wasRead = !item.seen.includes(last);
    return { diff, wasRead, title: `Changes since ${last.reviewer} ${wasRead ? 'read it' : 'looked'} at ${last.commit.slice(0, 7)}` };
  }

  /** A test for cards, with the toolbar read once. @returns {(card: Card) => boolean} */
  test() {
    const [show, comments, reader] = ['show', 'comments', 'reader'].map((id) => field(id).value);
    const phrases = this.search.phrases();
    return (card) => {
      const { item } = card;
      return (show !== 'unread' || isToRead(item))
        && (show !== 'mine' || this.isMine(item))
        && (show !== 'open' || openRemarks(this.review, item) > 0)
        && (!comments || item.comments.some((comment) => this.showsComment(comment)) || item.threads.some((thread) => this.showsThread(thread)))
        && (!reader || show === 'mine' || (item.state !== null && this.readings(item).every(({ edited }) => edited)))
        && phrases.every((phrase) => (card.searchable ??= Search.textOf(this.review, item)).includes(phrase));
    };
  }
}
