// Three ways to see the whole at once: the minimap, the heat map and the outline.

/** One cell for each block. Arrow keys move, and Enter goes there. @type {(items: Item[]) => HTMLElement} */
function minimap(items) {
  const cells = items.map((item, index) => {
    const { sign, word, tone } = lookUp(STATES, item.state ?? '') ?? STATES.unknown;
    return element('span', { id: `cell-${index}`, role: 'option', class: tone, title: `${item.label}: ${word}`, 'data-sign': sign, 'data-key': item.key });
  });
  const map = element('div', { class: `minimap ${items.length > 60 ? 'dense' : ''}`, role: 'listbox', tabindex: '0', 'aria-label': 'The changed blocks', 'aria-orientation': 'horizontal' }, cells);
  let active = 0;
  const activate = (/** @type {number} */ index) => {
    cells[active].removeAttribute('aria-selected');
    active = (index + cells.length) % cells.length;
    cells[active].setAttribute('aria-selected', 'true');
    map.setAttribute('aria-activedescendant', cells[active].id);
  };
  map.addEventListener('keydown', (event) => {
    const next = lookUp({ ArrowRight: active + 1, ArrowDown: active + 1, ArrowLeft: active - 1, ArrowUp: active - 1, Home: 0, End: -1 }, event.key);
    if (event.key === 'Enter') visit(addressOf(items[active]));
    if (next === undefined) return;
    event.preventDefault();
    activate(next);
    cells[active].scrollIntoView({ block: 'nearest' });
  });
  map.addEventListener('click', ({ target }) => {
    const index = cells.indexOf(/** @type {HTMLElement} */ (target));
    if (index >= 0) visit(addressOf(items[index]));
  });
  activate(0);
  return map;
}

/** @type {(review: Review) => void} */
function showHeatMap(review) {
  const changed = review.items.filter((item) => item.list === 'changed');
  const elsewhere = review.items.filter((item) => item.list === 'unchanged' || item.list === 'orphaned');
  const groups = [...grouped(changed, (item) => item.group)].map(([name, items]) => ({ name, rows: sectionsOf(items) }));
  if (elsewhere.length) groups.push({ name: 'Elsewhere', rows: [['Unchanged blocks and orphans', elsewhere]] });
  const columns = heatColumns(review);
  const highest = columns.map(([, measure]) => groups.flatMap((group) => group.rows).reduce((most, [, items]) => Math.max(most, measure(items)[0]), 1));
  /** @type {(name: string, section: string, items: Item[]) => HTMLElement} */
  const row = (name, section, items) => element('tr', {},
    element('th', { scope: 'row' }, element('a', { href: addressOf(items[0]) }, element('span', {}, name), section && ` › ${section}`)),
    columns.map(([, measure], index) => {
      const [heat, text] = measure(items);
      return element('td', { class: `heat-${Math.ceil((3 * heat) / highest[index])}` }, text);
    }));
  const heat = /** @type {HTMLDetailsElement} */ (byId('heat'));
  const earlier = heat.querySelector('.scroller');
  if (earlier) earlier.remove();
  else heat.open = groups.length > 0 && !review.session && matchMedia('(min-width: 60rem)').matches;
  const [body, waiting] = [element('tbody', {}), groups.flatMap(({ name, rows }) => rows.map(([section, items]) => () => row(name, section, items)))];
  const head = element('tr', {}, ['File and section', ...columns.map(([name]) => name)].map((name) => element('th', { scope: 'col' }, name)));
  const scroller = element('div', { class: 'scroller', tabindex: '0', role: 'region', 'aria-label': 'Heat map' }, element('table', {}, element('thead', {}, head), body));
  // A table is laid out whole, so a long one grows as it is scrolled.
  const grow = (/** @type {number} */ rows) => append(body, waiting.splice(0, rows).map((make) => make()));
  scroller.addEventListener('scroll', () => scroller.scrollHeight - scroller.scrollTop < 3 * scroller.clientHeight && grow(200));
  window.onbeforeprint = () => grow(Infinity);
  grow(100);
  heat.append(scroller);
}

/** A heading at the top is a section of its own, and so is each under a file's one title. @type {(items: Item[]) => [string, Item[]][]} */
function sectionsOf(items) {
  const isOwn = (/** @type {Item} */ { change }) => (change?.head ?? change?.base)?.kind === 'section';
  const hasOneTitle = new Set(items.map((item) => item.section).filter(Boolean)).size === 1;
  const fragment = (/** @type {Item} */ item) => item.label.slice(item.label.indexOf('#') + 1);
  const titles = new Map(items.map((item) => [fragment(item), item.title]));
  const sections = grouped(items, (item) => (isOwn(item) && (hasOneTitle || !item.section) ? fragment(item) : item.section));
  return [...sections].map(([name, items]) => [titles.get(name) ?? name, items]);
}

/** Each column's name, and for some items its heat and its text. @type {(review: Review) => [string, (items: Item[]) => [number, string]][]} */
function heatColumns(review) {
  const { 'review-comments.json': ledger, 'block-qa.json': quality } = review.files;
  const open = (/** @type {Item} */ item) => item.comments.filter((comment) => isOpen(review, comment));
  /** @type {(items: Item[], of: (item: Item) => number | boolean) => number} */
  const sum = (items, of) => items.reduce((total, item) => total + Number(of(item)), 0);
  /** @type {(number: number, text?: string) => [number, string]} */
  const cell = (number, text = String(number)) => [number, text];
  /** @type {ReturnType<typeof heatColumns>} */
  const columns = [
    ['Changed', (items) => cell(sum(items, (item) => item.list === 'changed'))],
    ['Open (defects)', (items) => {
      const [all, defects] = [sum(items, (item) => openRemarks(review, item)), sum(items, (item) => open(item).filter((comment) => comment.review.kind === 'defect').length)];
      return ledger ? cell(all, defects ? `${all} (${defects})` : String(all)) : cell(0, 'no data');
    }],
    ['On earlier text', (items) => (ledger ? cell(sum(items, (item) => open(item).filter((comment) => isOnEarlierText(item, comment)).length)) : cell(0, 'no data'))],
    ['Read', (items) => {
      const [all, read] = [sum(items, (item) => item.state !== null), sum(items, (item) => item.state === 'reviewed')];
      return items.some((item) => item.state === 'unknown') ? cell(0, 'no data') : cell(all - read, all ? `${read} of ${all}` : '–');
    }],
  ];
  if (quality) columns.push(['Failing QA', (items) => cell(sum(items, (item) => lookUp(quality.blocks, item.label)?.state === 'failing'))]);
  return columns;
}

/** @type {(review: Review, item: Item) => HTMLElement} */
function outlineEntry(review, item) {
  const [state, open] = [lookUp(STATES, item.state ?? ''), openRemarks(review, item)];
  return element('a', { href: addressOf(item), title: item.label, 'data-key': item.key },
    element('span', { class: `sign ${state?.tone ?? 'none'}`, role: state && 'img', 'aria-label': state?.word }, state?.sign),
    element('span', { class: 'name' }, item.title),
    open > 0 && element('span', { class: 'badge', role: 'img', 'aria-label': count(open, 'open comment') }, String(open)));
}
