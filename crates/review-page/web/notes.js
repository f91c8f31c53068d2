// What stands beside a block: its verdicts, its comments with their history, and its threads.

/** @type {Record<string, string>} */
const STANDINGS = {
  current: 'current',
  carried: 'current, carried over a new base',
  earlier: 'on an earlier version',
  deleted: 'its comment was deleted',
  unknown: 'on a version that is not known',
};

/** @type {Record<string, string>} */
const THREAD_STATES = { unanswered: 'resolved by the author with no answer', unknown: 'perhaps resolved' };

/** @type {(review: Review, item: Item, filters: Filters) => HTMLElement[]} */
function notes(review, item, filters) {
  const needs = item.needs.map((need) => element('li', {}, `Needs ${need}`));
  const verdicts = [...item.verdicts.map((verdict) => verdictLine(review, item, verdict)), ...item.seen.map(seenLine), ...needs];
  return [
    ...(verdicts.length ? [element('ul', { class: 'verdicts', 'aria-label': 'Verdicts' }, verdicts)] : []),
    ...item.comments.filter((comment) => filters.showsComment(comment)).map((comment) => commentNote(review, item, comment)),
    ...item.threads.filter((thread) => filters.showsThread(thread)).map((thread) => threadNote(review, thread)),
  ];
}

/** @type {(seen: Seen) => HTMLElement} */
const seenLine = ({ reviewer, commit, edited }) => element('li', {},
  element('span', { class: 'sign plain', 'aria-hidden': 'true' }, STATES[edited ? 'stale' : 'unreviewed'].sign),
  element('span', {}, element('b', {}, reviewer), ` looked at ${commit.slice(0, 7)}`, element('small', {}, `${edited ? 'changed' : 'unchanged'} since, with no verdict`)));

/** @type {(review: Review, item: Item, verdict: Verdict) => HTMLElement} */
function verdictLine(review, item, verdict) {
  const below = lookUp(review.files['discussion.json']?.remarks, verdict.url);
  const said = !verdict.id ? 'approved' : lookUp({ changes: 'asks for changes', waived: 'waived it' }, verdict.verdict) ?? `said ${verdict.verdict}`;
  const { sign, tone } = STATES[!stands(verdict) ? 'stale' : lookUp({ changes: 'changes-requested', waived: 'waived' }, verdict.verdict) ?? 'reviewed'];
  const isTooLittle = verdict.verdict === 'waived' && stands(verdict) && isToRead(item);
  const remarks = [verdict.superseded ? 'superseded' : lookUp(STANDINGS, verdict.standing), verdict.commit && `at ${verdict.commit.slice(0, 7)}`, !verdict.counts ? 'does not count' : isTooLittle && 'not enough'];
  return element('li', {},
    element('span', { class: `sign ${verdict.counts && !verdict.superseded ? tone : 'plain'}`, 'aria-hidden': 'true' }, sign),
    element('div', {},
      element('b', {}, verdict.reviewer), ' ', link(said, verdict.url), verdict.reason && `: ${verdict.reason}`,
      element('small', {}, remarks.filter(Boolean).join(', ')),
      below && words(review, below)));
}

/** @type {(review: Review, item: Item, comment: ReviewComment) => HTMLElement} */
function commentNote(review, item, comment) {
  const { kind, reviewer, role, commentUrl, history = [], anchoredFrom = [] } = comment.review;
  // Like `revpin decide`, the server resolves an open comment in two steps.
  const moves = [...(review.session && comment.status === 'open' ? ['resolved'] : []), ...(lookUp(review.settings.moves, comment.status) ?? [])];
  const remarks = [anchoredFrom.length && `made on ${anchoredFrom[0]}`, moves.length && isOnEarlierText(item, comment) && 'the block was edited since'];
  const decide = (/** @type {string} */ move) => draftButton(move, draftKey(review, `${move} ${comment.id}`), () => composeDecision(review, comment, move), { 'aria-label': `Mark ${reviewer}'s ${kind} as ${move}` });
  return element('div', { class: `note comment ${moves.length ? (kind === 'defect' ? 'bad' : 'live') : 'closed'}` },
    element('p', { class: 'byline' },
      element('b', {}, reviewer), role !== 'reviewer' && element('span', {}, role),
      badge(kind, kind === 'defect' && moves.length ? 'bad' : ''), badge(comment.status, moves.length ? '' : 'good'),
      link(comment.createdAt.slice(0, 10), commentUrl, 'when')),
    words(review, comment.comment || comment.summary),
    remarks.some(Boolean) && element('small', {}, remarks.filter(Boolean).join('; ')),
    history.length > 0 && element('ol', { class: 'history', 'aria-label': 'History' }, history.map((entry) => historyLine(review, entry))),
    moves.length > 0 && element('p', { class: 'moves' }, element('span', {}, 'Mark as'), moves.map(decide)));
}

/** @type {(review: Review, entry: HistoryEntry) => HTMLElement} */
const historyLine = (review, { to, by, at, reason, outcome, url }) => element('li', {},
  element('p', { class: 'byline' }, element('b', {}, by), link(to === 'open' ? 'reopened' : to, url), outcome && badge(outcome), day(at)),
  reason && words(review, reason));

/** @type {(review: Review, thread: Thread) => HTMLElement} */
function threadNote(review, thread) {
  const [first, ...replies] = lookUp(review.files['discussion.json']?.threads, thread.id) ?? [];
  const isSettled = thread.state === 'resolved';
  const reply = (/** @type {Said} */ { by, at, text }) =>
    element('li', {}, element('p', { class: 'byline' }, element('b', {}, by), day(at)), words(review, text));
  return element('div', { class: `note thread ${isSettled ? 'closed' : thread.holds ? 'bad' : 'live'}` },
    element('p', { class: 'byline' },
      element('b', {}, thread.author), badge(thread.line ? `thread, line ${thread.line}` : thread.outdated ? 'thread, outdated' : 'thread on the file'),
      badge(lookUp(THREAD_STATES, thread.state) ?? thread.state, isSettled ? 'good' : thread.holds ? 'bad' : ''),
      link(review.session ? first?.at.slice(0, 10) ?? 'The thread' : 'Reply', thread.url, 'when')),
    words(review, first?.text ?? thread.summary),
    replies.length > 0 && element('ol', { class: 'history', 'aria-label': 'Replies' }, replies.map(reply)),
    review.session && element('p', { class: 'moves' },
      draftButton('Reply', draftKey(review, `reply ${thread.id}`), () => composeReply(review, thread)),
      ['unresolved', 'unknown'].includes(thread.state) && button('Resolve', () => composeResolution(review, thread, replies.length + 1))));
}
