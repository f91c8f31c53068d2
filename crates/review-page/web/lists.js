// Putting the cards, and what has no card, into the page and its outline.

/** The lists after the changes, each with its title. */
const OTHER_LISTS = [
  ['rendered', 'Rendered pages and inputs'],
  ['unchanged', 'Comments on unchanged blocks'],
  ['orphaned', 'Orphaned comments'],
];

/** Returns each group's elements, which are hidden when all of its cards are. @type {(cards: Card[]) => {nodes: HTMLElement[], cards: Card[]}[]} */
function layOut(cards) {
  for (const earlier of document.querySelectorAll('.group, #outline > div')) earlier.remove();
  const byList = grouped(cards, (card) => card.item.list);
  const runs = grouped(byList.get('changed') ?? [], (card) => card.item.group);
  const groups = [...runs].map(([name, cards]) => group(byId('changes'), name, 'file', cards));
  for (const [list, title] of OTHER_LISTS) {
    const listed = byList.get(list);
    if (listed) groups.push(group(byId('lists'), title, '', listed));
  }
  return groups;
}

/** What has no card. @type {(review: Review) => void} */
function showRest(review) {
  const status = review.files['status.json'];
  for (const earlier of document.querySelectorAll('.rest')) earlier.remove();
  plainList('Tags that could not be read or applied', review.files['review-comments.json']?.malformed.map(({ error, url }) => [...message(error), ' ', link('The comment', url)]));
  plainList('Not counted', status?.discounted?.map(({ by, what, url, reason }) => [link(`${by}'s ${what}`, url), ': ', ...message(reason)]));
  if (status?.skipped?.length) byId('lists').append(element('p', { class: 'quiet rest' }, `Not checked offline: ${status.skipped.join('; ')}.`));
}

/** @type {(parent: HTMLElement, title: string, className: string, cards: Card[]) => {nodes: HTMLElement[], cards: Card[]}} */
function group(parent, title, className, cards) {
  const section = element('section', { class: `group ${className}` }, element('h3', {}, title), cards.map((card) => card.node));
  const entry = element('div', {}, element('p', { title }, title), element('ul', {}, cards.map((card) => card.link)));
  // What is out of sight is not laid out, so its height is estimated from this.
  for (const node of [section, entry]) node.style.setProperty('--cards', String(cards.length));
  parent.append(section);
  byId('outline').append(entry);
  return { nodes: [section, entry], cards };
}

/** @type {(title: string, lines: Child[][] | undefined) => void} */
function plainList(title, lines) {
  if (!lines?.length) return;
  const id = `list-${byId('lists').childElementCount}`;
  byId('lists').append(element('section', { class: 'group rest', id, tabindex: '-1' }, element('h3', {}, title), element('ul', { class: 'plain-list' }, lines.map((line) => element('li', {}, line)))));
  byId('outline').append(element('div', { class: 'rest' }, element('p', {}, element('a', { href: `#${id}` }, `${title} (${lines.length})`))));
}
