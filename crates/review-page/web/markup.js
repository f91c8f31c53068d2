// Putting HTML into the page. It was sanitised when the data was written.

/** A change may lie beyond the right edge, where many browsers show no scroll bar. */
const overflows = new ResizeObserver((entries) => requestAnimationFrame(() => {
  for (const { target } of entries) {
    if (target.previousElementSibling?.matches('.wider')) target.previousElementSibling.remove();
    if (target.scrollWidth > target.clientWidth + 1) target.before(element('small', { class: 'wider' }, 'This is wider than the window: scroll it sideways to see all of the change. →'));
  }
}));

/** The only place where text becomes markup. @type {(className: string, html: string | undefined) => HTMLElement} */
function markup(className, html = '') {
  const node = element('div', { class: className, dir: className === 'lines' ? 'ltr' : 'auto' });
  node.innerHTML = html;
  for (const wide of node.querySelectorAll('table, pre, math[display=block]')) {
    const scroller = element(wide.matches('math') ? 'span' : 'div', { class: `scroller ${wide.classList}`, tabindex: '0' });
    wide.replaceWith(scroller);
    scroller.append(wide);
    if (wide.querySelector('ins, del')) overflows.observe(scroller);
  }
  return node;
}

/** Rendered Markdown, which stands in `file`. @type {(review: Review, html: string | undefined, file?: string) => HTMLElement} */
function prose(review, html, file) {
  const node = markup('prose', html);
  for (const image of node.querySelectorAll('img')) showImage(review, image);
  for (const relative of node.querySelectorAll('a')) if (file && 'anchor' in relative.dataset) lead(review, relative, file);
  return node;
}

/** What someone said. @type {(review: Review, text: string) => HTMLElement} */
function words(review, text) {
  const html = lookUp(review.files['discussion.json']?.rendered, text);
  return html ? element('div', { class: 'said-in-markdown' }, prose(review, html)) : element('p', { class: 'words', dir: 'auto' }, text);
}

/** @type {(source: string, alt: string, image?: HTMLImageElement) => HTMLElement} */
function picture(source, alt, image = element('img', {})) {
  image.addEventListener('error', () => image.replaceWith(element('span', { class: 'absent' }, `${alt || 'An image'}: the file is damaged, so it cannot be drawn.`)));
  return Object.assign(image, { src: source, alt });
}

/** An image on another site is only linked, since loading it would tell that site who is reading. @type {(review: Review, image: HTMLImageElement) => void} */
function showImage(review, image) {
  const [{ path = '', remote }, texts] = [image.dataset, review.files['changeset-text.json']];
  const [data, note] = [lookUp(texts?.images, path), lookUp(texts?.imageNotes, path)];
  const name = `Image${image.alt ? ` “${image.alt}”` : ''}`;
  const why = remote ? [`${name}, not loaded: `, link(remote, remote)] : note ? `${name}, ${path}. ${note}` : !data && `${name}, not included: ${path}`;
  if (why) image.after(element('span', { class: 'absent' }, why));
  if (data) picture(data, image.alt, image);
  else image.remove();
}

/** A relative link leads to its block if that has a card, or else to its file at this commit. @type {(review: Review, relative: HTMLAnchorElement, file: string) => void} */
function lead(review, relative, file) {
  const { path = file, anchor } = relative.dataset;
  const inFile = review.byFile.get(path) ?? [];
  const block = anchor ? inFile.find(({ label }) => label.endsWith(`#${anchor}`)) : undefined;
  const [, repository, route] = (review.commit && review.url?.match(/^(https?:\/\/.+)\/(pulls?)\/\d+\/?$/)) || [];
  const onForge = `${repository}/${route === 'pulls' ? 'src/commit' : 'blob'}/${review.commit}/${path.split('/').map(encodeURIComponent).join('/')}${anchor && `#${encodeURIComponent(anchor)}`}`;
  if (!block && repository) Object.assign(relative, { href: onForge, target: '_blank', rel: 'noreferrer' });
  else if (inFile.length) relative.href = addressOf(block ?? inFile[0]);
}
