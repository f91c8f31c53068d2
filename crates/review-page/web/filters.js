// What the toolbar lets through.

class Filters {
  /** @param {Review} review */
  constructor(review) {
    this.review = review;
    const { moves, kinds } = review.settings;
    append(field('comments'), option('', 'All'), option('live', 'Open or addressed'),
      element('optgroup', { label: 'Status' }, Object.keys(moves).map((status) => option(status))),
      element('optgroup', { label: 'Kind' }, [...kinds, 'thread'].map((kind) => option(kind))));
    const readers = new Set(review.items.flatMap((item) => [...item.verdicts, ...item.seen].map(({ reviewer }) => reviewer)));
    append(field('reader'), option('', 'The base'), [...readers].sort().map((name) => option(name, `${name}’s last review`)));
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
    const { commit = '', reviewer = '' } = this.readings(item).at(-1) ?? {};
    const diff = lookUp(item.text?.since, commit);
    return diff && { diff, title: `Changes since ${reviewer} read it at ${commit.slice(0, 7)}` };
  }

  /** A test for cards, with the toolbar read once. @returns {(card: Card) => boolean} */
  test() {
    const [show, comments, reader] = ['show', 'comments', 'reader'].map((id) => field(id).value);
    const words = field('search').value.toLowerCase().split(/\s+/).filter(Boolean);
    return (card) => {
      const { item } = card;
      return (show !== 'unread' || isToRead(item))
        && (show !== 'open' || openRemarks(this.review, item) > 0)
        && (!comments || item.comments.some((comment) => this.showsComment(comment)) || item.threads.some((thread) => this.showsThread(thread)))
        && (!reader || (item.state !== null && this.readings(item).every(({ edited }) => edited)))
        && words.every((word) => (card.searchable ??= this.textOf(item)).includes(word));
    };
  }

  /** @param {Item} item */
  textOf({ label, text, comments, threads, verdicts }) {
    const code = text?.diff?.code?.replace(/<\/?mark>/g, '').replace(/<[^>]*>/g, ' ').replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&quot;', '"').replaceAll('&amp;', '&');
    const replies = threads.flatMap((thread) => lookUp(this.review.files['discussion.json']?.threads, thread.id) ?? []);
    return [
      label, text?.base?.prose, text?.head?.prose, code,
      ...comments.flatMap(({ id, comment, review }) => [id, comment, review.reviewer, ...(review.history ?? []).map((entry) => entry.reason)]),
      ...verdicts.flatMap(({ reason, url }) => [reason, lookUp(this.review.files['discussion.json']?.remarks, url)]),
      ...replies.flatMap(({ by, text }) => [by, text]),
    ].join('\n').toLowerCase();
  }
}
