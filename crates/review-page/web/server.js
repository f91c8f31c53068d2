// Talking to `revpin open`, where the page came from it.

/** How often it is asked whether anything has happened, in milliseconds. */
const PULSE = 15_000;

/** A failure is thrown in words for the reader. @type {(question: object) => Promise<Answer>} */
async function ask(question) {
  const pull = Number(new URLSearchParams(location.search).get('pull')) || null;
  const sent = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ pull, ...question }) };
  const [response, text] = await fetch('ask', { ...sent, referrerPolicy: 'same-origin' })
    .then(async (response) => /** @type {const} */ ([response, await response.text()]))
    .catch(() => Promise.reject(new Error('`revpin open` does not answer. Start it again, and open the address that it prints.')));
  if (response.ok) return JSON.parse(text);
  throw new Error(response.status === 413 ? 'This is too long to post.' : sentence(text));
}

/** The review on screen, kept up to date. A push is only announced: the reader takes it when they are ready. */
class Session {
  /**
   * @param {Settings} settings
   * @param {Answer} first
   */
  constructor(settings, first) {
    this.settings = settings;
    this.pulse = first.pulse;
    /** Loads take turns, so that a late answer never replaces a newer one. */
    this.loading = Promise.resolve();
    this.board = new Board(this.reviewIn(first, {}));
    append(byId('problems'), first.warnings.map((warning) => notice(message(sentence(warning)))));
    if (!this.board.review.session) byId('problems').append(notice(message(first.view
      ? 'It is not known who you are, so the page copies tags and posts nothing. Log in with `gh auth login`, or offline pass `--as LOGIN`.'
      : 'The head is not a commit, so the page copies tags and posts nothing.')));
    if (first.hasInbox) byId('pull').before(element('p', {}, element('a', { href: './' }, '← Inbox')));
    const look = () => document.hidden || this.inTurn(() => this.lookForNews());
    setInterval(look, PULSE);
    addEventListener('focus', look);
  }

  /**
   * @param {Answer} answer
   * @param {Files} kept
   * @returns {Review}
   */
  reviewIn({ files = {}, view = null, viewer = null, left, newer }, kept) {
    const read = { ...kept, ...Object.fromEntries(Object.entries(files).map(([name, text]) => [name, parse(name, text)])) };
    const review = assemble(this.settings, read, /** @type {Changeset} */ (read['changeset.json']));
    return { ...review, view, viewer, newer, left: left ? new Set(left) : undefined, session: viewer && view ? this : undefined };
  }

  /** A load that fails is said, and leaves the page as it is. @param {() => Promise<void>} load */
  inTurn(load) {
    this.loading = this.loading.then(load).then(
      () => showLine('trouble'),
      (error) => showLine('trouble', element('span', {}, message(`This page may be out of date. ${error.message}`))),
    );
    return this.loading;
  }

  async lookForNews() {
    if ((await ask({ ask: 'pulse' })).pulse !== this.pulse) await this.refresh('others');
  }

  /** Brings what was said up to date, on the text that is on screen. @param {Cause} cause */
  async refresh(cause, needsText = false) {
    const { review } = this.board;
    const answer = await ask({ ask: 'review', view: review.view, needsText });
    const next = answer.files ? this.reviewIn(answer, { 'changeset-text.json': review.files['changeset-text.json'] }) : { ...review, newer: answer.newer };
    if (!needsText && next.items.some((item) => item.list === 'changed' && !item.text)) return void (await this.refresh(cause, true));
    this.pulse = answer.pulse;
    this.board.update(next, cause);
    const what = answer.newer === review.commit ? 'The base has changed.' : `There is a new push, ${answer.newer?.slice(0, 7)}.`;
    const take = button('Show the new version', () => this.inTurn(() => this.takeNewer()), { class: 'primary' });
    if (answer.newer !== review.newer) showLine('news', answer.newer && [`${what} You are still reading ${review.commit?.slice(0, 7)}.`, take]);
  }

  async takeNewer() {
    const answer = await ask({ ask: 'review', view: null, needsText: true });
    this.pulse = answer.pulse;
    showLine('news');
    showLine('outcome');
    this.board.update(this.reviewIn(answer, {}), 'push');
  }

  /**
   * Throws if it was not done.
   * @param {Review} review What was on screen when it was begun.
   * @param {Act[]} acts
   * @returns {Promise<string[]>} What to tell the reader.
   */
  async post({ view }, acts) {
    const answers = [];
    for (const act of acts) answers.push(await ask({ ask: 'act', view, act }));
    return [answers.some(({ posted }) => posted) ? 'Posted.' : 'That had been posted already.', ...new Set(answers.flatMap(({ warnings }) => warnings.map(sentence)))];
  }

  /** Shows what a post has changed. @param {string[]} said */
  async showOutcome(said) {
    await this.inTurn(() => this.refresh('me'));
    tell([...said, byId('trouble').hidden ? byId('may-merge').textContent : ''].join(' '));
  }
}
