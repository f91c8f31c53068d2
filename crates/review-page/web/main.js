// Starting the page.

/** The key under which the folio platform's own page keeps the same choice. */
const VIEW_KEY = 'folio-review:view:v3';

function setUpTheme() {
  const apply = (/** @type {string} */ theme) => {
    document.documentElement.dataset.theme = theme;
    byId('theme').textContent = theme === 'dark' ? 'Light theme' : 'Dark theme';
  };
  apply(recall('revpin:theme') ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light'));
  byId('theme').addEventListener('click', () => {
    const theme = document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark';
    apply(theme);
    remember('revpin:theme', theme);
  });
}

/** @type {(review: Review) => void} */
function showChanges(review) {
  const filters = new Filters(review);
  const cards = new Cards(review, filters);
  const groups = layOut(review, cards.all);
  const applyFilters = () => {
    const test = filters.test();
    for (const card of cards.all) card.node.hidden = card.link.hidden = !test(card);
    for (const { nodes, cards } of groups) for (const node of nodes) node.hidden = cards.every((card) => card.node.hidden);
    const [shown, all] = [cards.shown(), cards.all].map((cards) => cards.filter((card) => card.item.list === 'changed').length);
    const isFiltered = cards.shown().length < cards.all.length;
    byId('shown').replaceChildren(isFiltered ? `${shown} of ${count(all, 'block')} shown ` : count(all, 'block'), isFiltered ? button('Show all', clearFilters) : '');
    cards.refill();
  };
  const clearFilters = () => {
    filters.clear();
    applyFilters();
  };
  const stepper = new Stepper(cards, clearFilters);
  for (const id of ['search', 'show', 'comments', 'reader']) {
    field(id).addEventListener('input', () => {
      applyFilters();
      announce(`${cards.shown().length} shown`);
    });
  }
  setUpViews(cards, stepper);
  addEventListener('beforeprint', () => cards.shown().forEach((card) => cards.fill(card)));
  byId('review').hidden = false;
  applyFilters();
  keepClearOfToolbar();
  stepper.followAddress();
}

/** The toolbar stays at the top, and its height depends on the fonts and the width. */
function keepClearOfToolbar() {
  const measure = () => document.documentElement.style.setProperty('--toolbar', `${byId('toolbar').offsetHeight}px`);
  measure();
  new ResizeObserver(measure).observe(byId('toolbar'));
}

/** @type {(cards: Cards, stepper: Stepper) => void} */
function setUpViews(cards, stepper) {
  field('view').value = VIEWS.find(([view]) => view === recall(VIEW_KEY))?.[0] ?? 'inline';
  field('view').addEventListener('input', () => {
    remember(VIEW_KEY, field('view').value);
    for (const card of cards.all) card.view = null;
    cards.refill(stepper.here());
  });
}

async function start() {
  setUpTheme();
  const settings = /** @type {Settings} */ (JSON.parse(byId('settings').textContent ?? ''));
  const { files, problems } = await readFiles(settings);
  if (files['changeset-text.json'] && !files['changeset-text.json'].sanitised) {
    problems.push('`changeset-text.json` is not sanitised, so the changes are shown as source. Write it with `revpin changes --text-out`.');
  }
  append(byId('problems'), problems.map((problem) => notice(message(problem))));
  const changeset = files['changeset.json'];
  if (!changeset) return;
  const review = assemble(settings, files, changeset);
  showMasthead(review, changeset);
  showGate(review);
  showHeatMap(review);
  showChanges(review);
}

start()
  .catch((error) => byId('problems').append(notice(`A data file is not in the expected form, so the review cannot be shown whole (${error}). Write the files again.`)))
  .finally(() => { document.body.dataset.ready = 'true'; });
