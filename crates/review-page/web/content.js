// A block's change, in the chosen view. The comparing and the sanitising were done when the data was written.

/** @type {(review: Review, item: Item, diff: Diff | undefined, view: string) => Child[]} */
function content(review, item, diff, view) {
  const { text } = item;
  if (!text) return [];
  if (!review.files['changeset-text.json']?.sanitised || !diff) return [asWritten(text)];
  const hasImage = Boolean(text.base?.image || text.head?.image);
  const hasProse = diff.source !== undefined;
  const parts = [hasImage && images(diff.image ? { ...text, base: diff } : text), hasProse && prose(review, diff, view)].flat();
  if (diff.code && !(hasImage && view !== 'word')) {
    const code = laidOut(view, () => markup('lines', diff.code));
    parts.push(hasProse ? folded(item.change?.change === 'changed', 'Its manifest', code) : code);
  }
  if (parts.some(Boolean)) return parts;
  return [notice('There is no text to show: this is empty, binary or very large. Read it on the pull request.')];
}

/** @type {(review: Review, diff: Diff, view: string) => Child[]} */
function prose(review, diff, view) {
  const source = () => markup('lines', diff.source);
  if (view === 'word') return [source()];
  if (diff.rendered === undefined) return [notice('This is too long or too deeply nested to render, so here is its source.'), source()];
  const rendered = laidOut(view, () => withImages(review, markup('prose', diff.rendered)));
  return [rendered, diff.unseen && folded(true, 'Some of the change does not show when it is rendered', source())];
}

/** The only place where text becomes markup. @type {(className: string, html: string | undefined) => HTMLElement} */
function markup(className, html = '') {
  const node = element('div', { class: className, dir: className === 'prose' ? 'auto' : 'ltr' });
  node.innerHTML = html;
  for (const table of node.querySelectorAll('table')) {
    const scroller = element('div', { class: 'scroller', tabindex: '0' });
    table.replaceWith(scroller);
    scroller.append(table);
  }
  return node;
}

/** Side by side, each copy hides the other version's words. @type {(view: string, make: () => HTMLElement) => HTMLElement} */
const laidOut = (view, make) => (view === 'side-by-side' ? beforeAndAfter(make(), make()) : make());

/** @type {(before: Child, after: Child) => HTMLElement} */
const beforeAndAfter = (before, after) => element('div', { class: 'pair' },
  element('div', { class: 'before' }, element('p', { class: 'caption' }, 'Before'), before),
  element('div', { class: 'after' }, element('p', { class: 'caption' }, 'After'), after));

/** @type {(isOpen: boolean, summary: string, inside: HTMLElement) => HTMLElement} */
const folded = (isOpen, summary, inside) =>
  element('details', { class: 'more', open: isOpen ? '' : undefined }, element('summary', {}, summary), inside);

/** @type {(text: BlockText) => HTMLElement} */
function images({ base, head }) {
  /** @type {(side: Side | undefined, alt: string) => HTMLElement} */
  const picture = (side, alt) =>
    side?.image ? element('img', { src: side.image, alt }) : element('p', {}, side ? 'Too large to show.' : 'There is none.');
  return element('div', { class: 'pictures' }, beforeAndAfter(picture(base, 'The image before'), picture(head, 'The image after')));
}

/** An image on another site is only linked, since loading it would tell that site who is reading. @type {(review: Review, node: HTMLElement) => HTMLElement} */
function withImages(review, node) {
  for (const image of node.querySelectorAll('img')) {
    const { path = '', remote } = image.dataset;
    const data = lookUp(review.files['changeset-text.json']?.images, path);
    const name = `Image${image.alt ? ` “${image.alt}”` : ''}`;
    if (data) image.src = data;
    else image.replaceWith(element('span', { class: 'absent' }, remote ? [`${name}, not loaded: `, link(remote, remote)] : `${name}, not included: ${path}`));
  }
  return node;
}

/** For the folio platform's own file, whose HTML is not safe to show. @type {(text: BlockText) => HTMLElement} */
const asWritten = ({ base, head }) =>
  beforeAndAfter(element('pre', { class: 'lines' }, base?.prose), element('pre', { class: 'lines' }, head?.prose));
