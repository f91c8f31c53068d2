// Finding a phrase: which cards have it, and where.

/** Case and the kind of white space do not count. @type {(text: string) => string} */
const comparable = (text) => text.toLowerCase().replace(/\s+/g, ' ');

/** @type {(html: string | undefined) => string} */
const textIn = (html = '') => html
  .replace(/<\/?(a|abbr|b|code|em|i|kbd|mark|s|span|strong|sub|sup|u)( [^>]*)?>/g, '').replace(/<[^>]*>/g, ' ')
  .replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&quot;', '"').replaceAll('&amp;', '&');

class Search {
  constructor() {
    /** A browser without this finds the cards, and marks nothing in them. */
    this.marks = 'Highlight' in window ? /** @type {Set<Range>} */ (/** @type {unknown} */ (new Highlight())) : new Set();
    if ('Highlight' in window) /** @type {Map<string, unknown>} */ (/** @type {unknown} */ (CSS.highlights)).set('found', this.marks);
  }

  /** What is typed is one phrase. With quotation marks it is several, which must all be there. */
  phrases() {
    const typed = comparable(field('search').value).trim();
    const isQuoted = /^["“]/.test(typed);
    return (isQuoted ? typed.split(/["“”]/) : [typed]).map((phrase) => phrase.trim()).filter(Boolean);
  }

  /** Each version is searched by itself, as it is written and as it reads. @param {Review} review @param {Item} item */
  static textOf(review, { label, text, comments, threads, verdicts }) {
    const discussion = review.files['discussion.json'];
    const code = ['del', 'ins'].map((other) => textIn(text?.diff?.code?.replace(new RegExp(`<${other}[ >].*?</${other}>`, 'gs'), '')));
    const said = [
      ...comments.flatMap(({ id, comment, review }) => [id, comment, review.reviewer, ...(review.history ?? []).map((entry) => entry.reason)]),
      ...verdicts.flatMap(({ reason, url }) => [reason, lookUp(discussion?.remarks, url)]),
      ...threads.flatMap((thread) => lookUp(discussion?.threads, thread.id) ?? []).flatMap(({ by, text }) => [by, text]),
    ].flatMap((words) => [words, textIn(lookUp(discussion?.rendered, words ?? ''))]);
    const prose = [text?.base, text?.head].flatMap((side) => [side?.prose, textIn(side?.html)]);
    return [label, ...prose, ...code, ...said].map((part) => comparable(part ?? '')).join('\n');
  }

  /** @param {Card} card */
  highlight(card) {
    for (const range of card.hits ?? []) this.marks.delete(range);
    const phrases = this.phrases();
    card.hits = phrases.length ? ['del', 'ins'].flatMap((other) => hitsIn(card.node, other, phrases)) : [];
    for (const range of card.hits) this.marks.add(range);
  }
}

/** Where the text of `node` has `phrases`, leaving out the elements called `other`. @type {(node: HTMLElement, other: string, phrases: string[]) => Range[]} */
function hitsIn(node, other, phrases) {
  /** @type {[Node, number][]} */
  const places = [];
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  let [text, line] = ['', /** @type {Element | null | undefined} */ (null)];
  for (let piece; (piece = walker.nextNode());) {
    if (piece.parentElement?.closest(`${other}, footer`)) continue;
    const own = piece.parentElement?.closest('p, li, td, th, div, h1, h2, h3, h4, h5, h6, .lines :is(ins, del)');
    if (own !== line) [text, line] = [`${text} `, own];
    while (places.length < text.length) places.push([piece, 0]);
    const letters = piece.nodeValue ?? '';
    for (let at = 0; at < letters.length; at++) places.push([piece, at]);
    text += letters;
  }
  const pattern = phrases.map((phrase) => phrase.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll(' ', '\\s+')).join('|');
  return [...text.matchAll(new RegExp(pattern, 'giu'))].map(({ 0: found, index }) => {
    const [range, [last, at]] = [new Range(), places[index + found.length - 1]];
    range.setStart(...places[index]);
    range.setEnd(last, at + 1);
    return range;
  });
}
