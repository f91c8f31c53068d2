// A block's change, in the chosen view. The comparing was done when the data was written.

/** @type {(review: Review, item: Item, diff: Diff | undefined, view: string) => Child[]} */
function content(review, item, diff, view) {
  const { text } = item;
  if (!text) return [];
  if (!review.files['changeset-text.json']?.sanitised || !diff) return [asWritten(text)];
  const hasImage = [text.base, text.head].some((side) => side?.image || side?.imageNote);
  const hasProse = diff.source !== undefined;
  const parts = [hasImage && images(diff.image ? { ...text, base: diff } : text), hasProse && rendered(review, item, diff, view)].flat();
  const areAllDrawn = hasImage && [text.base, text.head].every((side) => !side || side.image);
  if (diff.code && !(areAllDrawn && view !== 'word')) {
    const code = laidOut(view, () => markup('lines', diff.code));
    parts.push(hasProse ? folded(item.change?.change === 'changed', 'Its manifest', code) : code);
  }
  if (!parts.some(Boolean)) return [notice('There is no text to show: this is empty, binary or very large. Read it on the pull request.')];
  return diff.same ? [element('p', { class: 'aside' }, unchangedBut(item)), folded(false, 'Its text', element('div', {}, parts))] : parts;
}

/** @type {(item: Item) => string} */
function unchangedBut({ change, about }) {
  if (!change?.aspects?.includes('moved')) return `Its text is as it was. The change: ${about}.`;
  const [from, to] = [change.base, change.head].map((place) => [place?.section ?? place?.file, place?.lines && `line ${place.lines[0]}`].filter(Boolean).join(', '));
  return `It only moved, and its text is as it was.${from === to ? '' : ` It was in ${from}, and is now in ${to}.`}`;
}

/** @type {(review: Review, item: Item, diff: Diff, view: string) => Child[]} */
function rendered(review, { change, text }, diff, view) {
  const source = () => markup('lines', diff.source);
  if (view === 'word') return [source()];
  if (diff.rendered === undefined) return [notice('This is too long or too deeply nested to render, so here is its source.'), source()];
  const [file, footnotes] = [(change?.head ?? change?.base)?.file, (text?.head ?? text?.base)?.footnotes];
  return [
    diff.apart && element('p', { class: 'aside' }, 'The two versions differ too much in shape to be drawn as one.'),
    laidOut(diff.apart ? 'side-by-side' : view, () => prose(review, diff.rendered, file)),
    diff.unseen && folded(true, 'Some of the change does not show when it is rendered', source()),
    footnotes && folded(true, 'Its footnotes, which are part of another block', prose(review, footnotes, file)),
  ];
}

/** Side by side, each copy loses what is the other version's, so that its lists count as they should. @type {(view: string, make: () => HTMLElement) => HTMLElement} */
function laidOut(view, make) {
  if (view !== 'side-by-side') return make();
  const [before, after] = ['ins', 'del'].map((other) => {
    const version = make();
    for (const node of version.querySelectorAll(`${other}, .${other}`)) node.remove();
    return version;
  });
  return beforeAndAfter(before, after);
}

/** @type {(before: Child | Child[], after: Child | Child[]) => HTMLElement} */
const beforeAndAfter = (before, after) => element('div', { class: 'pair' },
  element('div', { class: 'before' }, element('p', { class: 'caption' }, 'Before'), before),
  element('div', { class: 'after' }, element('p', { class: 'caption' }, 'After'), after));

/** @type {(isOpen: boolean, summary: string, inside: HTMLElement) => HTMLElement} */
const folded = (isOpen, summary, inside) =>
  element('details', { class: 'more', open: isOpen ? '' : undefined }, element('summary', {}, summary), inside);

/** @type {(text: BlockText) => HTMLElement} */
function images({ base, head }) {
  /** @type {(side: Side | undefined, alt: string) => Child[]} */
  const shown = (side, alt) => [side?.image && picture(side.image, alt), (side?.imageNote || !side?.image) && element('p', {}, side?.imageNote ?? 'There is none.')];
  return element('div', { class: 'pictures' }, beforeAndAfter(shown(base, 'The image before'), shown(head, 'The image after')));
}

/** For the folio platform's own file, whose HTML is not safe to show. @type {(text: BlockText) => HTMLElement} */
const asWritten = ({ base, head }) =>
  beforeAndAfter(element('pre', { class: 'lines' }, base?.prose), element('pre', { class: 'lines' }, head?.prose));
