// Reading the data files. One that is missing or damaged costs only what it holds.

/** What a file must have to be what its name says. @type {Record<string, string[]>} */
const REQUIRED_KEYS = {
  'changeset.json': ['changes'],
  'changeset-text.json': ['blocks'],
  'review-comments.json': ['comments', 'malformed'],
  'status.json': ['facts', 'blocks', 'threads'],
  'coverage.json': ['facts', 'changed', 'uncovered'],
  'discussion.json': ['threads'],
  'rendered-measured.json': ['measured', 'check'],
  'outline.json': ['documents'],
  'block-qa.json': ['blocks'],
};

/** A list of a file, and what each of its items must have. @type {Record<string, string[]>} */
const REQUIRED_IN_ITEMS = {
  'changeset.json': ['changes', 'label'],
  'review-comments.json': ['comments', 'review'],
  'status.json': ['blocks', 'verdicts'],
};

/** What cannot be shown without each file that a review ought to have. @type {[keyof Files, string][]} */
const LOSSES = [
  ['changeset.json', 'there is nothing to show'],
  ['review-comments.json', 'there is no comment data, which does not mean that nobody commented'],
  ['changeset-text.json', 'the text of the changes cannot be shown'],
  ['blocks.json', 'it is not known which verdicts and comments are on the current text'],
];

/** @type {(settings: Settings) => Promise<{files: Files, problems: string[]}>} */
async function readFiles(settings) {
  if (settings.root !== null && location.protocol === 'file:') {
    const remedy = 'Serve its directory over HTTP, or write it as one file with `revpin page --out review.html`.';
    return { files: {}, problems: [`A browser does not let a page on disk read the files beside it. ${remedy}`] };
  }
  /** @type {Record<string, unknown>} */
  const files = {};
  /** @type {Map<string, string>} */
  const damage = new Map();
  await Promise.all(settings.files.map(async (name) => {
    try {
      const text = await readText(settings.root, name);
      if (text !== null) files[name] = parse(name, text);
    } catch (error) {
      damage.set(name, `\`${name}\` cannot be read (${error instanceof Error ? error.message : error}). Write it again.`);
    }
  }));
  const missing = LOSSES.filter(([name]) => !files[name] && !damage.has(name));
  const problems = [...damage.values(), ...missing.map(([name, loss]) => `\`${name}\` is missing, so ${loss}.`)];
  return { files, problems };
}

/** Null if there is no such file. @type {(root: string | null, name: string) => Promise<string | null>} */
async function readText(root, name) {
  if (root === null) return document.getElementById(name)?.textContent ?? null;
  const response = await fetch(root + name, { cache: 'no-cache' });
  if (response.status === 404) return null;
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.text();
}

/** @type {(name: string, text: string) => unknown} */
function parse(name, text) {
  const value = JSON.parse(text.replace(/^\ufeff/, ''));
  /** @type {(thing: unknown) => boolean} */
  const isObject = (thing) => typeof thing === 'object' && thing !== null;
  if (!isObject(value)) throw new Error('it holds no object');
  const absent = (REQUIRED_KEYS[name] ?? []).find((key) => !isObject(value[key]));
  if (absent) throw new Error(`it has no ${absent}`);
  const [list, key] = REQUIRED_IN_ITEMS[name] ?? [];
  if (list && !value[list].every((/** @type {Record<string, unknown> | null} */ item) => item?.[key])) throw new Error(`one of its ${list} has no ${key}`);
  return value;
}
