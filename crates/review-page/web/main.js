// Starting the page.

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

/** @type {(settings: Settings) => Promise<void>} */
async function showFiles(settings) {
  const { files, problems } = await readFiles(settings);
  if (files['changeset-text.json'] && !files['changeset-text.json'].sanitised) {
    problems.push('`changeset-text.json` is not sanitised, so the changes are shown as source. Write it with `revpin changes --text-out`.');
  }
  append(byId('problems'), problems.map((problem) => notice(message(problem))));
  if (files['changeset.json']) new Board(assemble(settings, files, files['changeset.json']));
}

/** @type {(settings: Settings) => Promise<void>} */
async function showServed(settings) {
  refill('span', 'Loading…');
  const answer = await ask({ ask: 'review', view: null, needsText: true })
    .catch((error) => void byId('problems').append(notice(message(error.message), ' ', button('Try again', () => location.reload()))));
  refill('span');
  if (answer?.inbox) showInbox(answer.inbox);
  else if (answer) new Session(settings, answer);
}

async function start() {
  setUpTheme();
  const settings = /** @type {Settings} */ (JSON.parse(byId('settings').textContent ?? ''));
  await (settings.isServed ? showServed(settings) : showFiles(settings));
}

start()
  .catch((error) => byId('problems').append(notice(`A data file is not in the expected form, so the review cannot be shown whole (${error}). Write the files again.`)))
  .finally(() => { document.body.dataset.ready = 'true'; });
