// What `revpin open` shows when it was given no pull request.

/** @type {Record<string, (waiting: Waiting) => string>} */
const REASONS = {
  read: ({ blocks, lines }) => `${count(blocks.length, 'block')} to read${lines ? ` (${count(lines, 'line')})` : ''}`,
  answer: ({ remarks }) => (remarks ? `${count(remarks, 'remark')} to answer` : 'changes to make'),
  confirm: () => 'an answer to confirm',
};

/** @type {(inbox: Inbox) => void} */
function showInbox({ repo, login, pulls, anyone, unjudged }) {
  const opening = (/** @type {number} */ number, title = '') => element('a', { href: `?pull=${number}` }, `#${number} ${title}`);
  const line = (/** @type {Waiting} */ waiting) => element('li', {}, opening(waiting.pr, waiting.title),
    element('small', {}, [`By ${waiting.author}`, ...waiting.reasons.map((reason) => lookUp(REASONS, reason)?.(waiting) ?? reason)].join(' · ')));
  /** @type {(title: string, lines: HTMLElement[]) => Child} */
  const list = (title, lines) => lines.length > 0 && element('section', {}, element('h2', {}, title), element('ul', { class: 'plain-list' }, lines));
  document.title = byId('title').textContent = `Inbox of ${login}`;
  refill('pull', repo);
  append(byId('problems'), unjudged.map((why) => notice(message(`Not judged, so it may wait for you too: ${why}`))));
  byId('review').replaceWith(element('main', { id: 'inbox' },
    list('Waiting for you', pulls.map(line)) || element('p', {}, 'Nothing waits for you.'),
    list('Waiting for anyone', anyone.map((number) => element('li', {}, opening(number))))));
  document.querySelector('.skip')?.remove();
}
