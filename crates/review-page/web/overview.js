// The top of the page: which pull request this is, the gate's answer, and what holds it.

/** The facts that can hold the gate, each with its noun and its state. */
const HOLDS = [
  ['uncoveredBlocks', 'block', 'to read'],
  ['unreviewedPages', 'page', 'to read'],
  ['missedPages', 'unpredicted page', 'to read'],
  ['undeterminedInputs', 'input', 'to read'],
  ['openDefects', 'defect', 'open'],
  ['otherOpenComments', 'other comment', 'open'],
  ['changesRequested', 'request', 'for changes'],
  ['unresolvedThreads', 'thread', 'unresolved'],
];

/** @type {(review: Review, changeset: Changeset) => void} */
function showMasthead({ files, name, url }, { base, head }) {
  const title = files['discussion.json']?.title ?? `Review of ${head?.ref ?? 'a change'}`;
  const version = (/** @type {Revision} */ { ref, commit }) => element('code', {}, commit && !commit.startsWith(ref) ? `${ref} ${commit.slice(0, 7)}` : ref.slice(0, commit ? 7 : undefined));
  const [author, published] = [files['status.json']?.author, files['staging.json']?.mainSite];
  document.title = name ? `${title} · ${name}` : title;
  byId('title').textContent = title;
  append(byId('pull'), url && link(name || 'The pull request', url));
  append(byId('span'), author && `By ${author} · `, base && head && [version(base), ' → ', version(head)], published && [' · ', link('The published site', published)]);
}

/** @type {(review: Review) => void} */
function showGate(review) {
  const status = review.files['status.json'];
  const gate = status ?? review.files['coverage.json'];
  const holds = HOLDS.filter(([fact]) => gate?.facts[fact]).map(([fact, noun, state]) => `${count(Number(gate?.facts[fact]), noun)} ${state}`);
  const isCovered = status?.covered ?? holds.length === 0;
  const excuse = status?.merged?.result === 'late' ? 'Read after the merge' : status?.override && 'Overridden';
  const uncovered = excuse ? ['!', excuse, 'warn'] : ['✕', status?.merged ? 'Merged with the gate shut' : 'Not covered', 'bad'];
  const [sign, answer, tone] = !gate ? ['?', 'Not known', 'plain'] : isCovered ? ['✓', 'Covered', 'good'] : uncovered;
  const why = !gate ? message('`status.json` and `coverage.json` are both missing, so the gate has no answer here.') : isCovered ? 'Nothing holds the gate.' : holds.join(', ');
  byId('gate').className = review.isOutOfDate ? 'warn' : tone;
  append(byId('gate'),
    element('div', { class: 'answer' },
      element('span', { class: 'emblem', 'aria-hidden': 'true' }, sign),
      element('div', {},
        element('h2', {}, answer, review.isOutOfDate && [' ', badge('Out of date', 'warn')]),
        element('p', {}, why),
        review.isOutOfDate && element('p', {}, 'The comments below are newer than this answer.'),
        status?.progress?.map((sentence) => element('p', { class: 'quiet' }, `${sentence}.`)),
        status?.waitingFor && element('p', { class: 'quiet' }, `Waiting for ${status.waitingFor}.`),
        status && otherHolds(status))),
    progress(review));
}

/** Those that belong to no block. @type {(status: Status) => Child} */
function otherHolds({ gaps = [], changeRequests = [], notes = [], override, turn }) {
  const lines = [
    ...(override ? [[`${override.by} `, link('let this commit through', override.url), `: ${override.reason}`]] : []),
    ...changeRequests.map(({ reviewer, url, label }) => [`${reviewer} `, link('requests changes', url), label && ` to ${label}`]),
    ...gaps.map((gap) => message(`Not known: ${gap}`)),
    ...(turn?.nobody ?? []).map((why) => message(`Nobody can open the gate, since ${why}.`)),
    ...notes.map((note) => message(`Note that ${note}.`)),
  ];
  return lines.length > 0 && element('ul', {}, lines.map((line) => element('li', {}, line)));
}

/** @type {(review: Review) => HTMLElement} */
function progress(review) {
  const blocks = review.items.filter((item) => item.list === 'changed' && item.state);
  const byState = grouped(blocks, (item) => item.state ?? '');
  const read = byState.has('unknown') ? 'It is not known how many' : String(byState.get('reviewed')?.length ?? 0);
  const legend = Object.entries(STATES).filter(([state]) => byState.has(state)).map(([state, { sign, word, tone }]) =>
    element('li', {}, element('span', { class: `sign ${tone}`, 'aria-hidden': 'true' }, sign), `${word}: ${byState.get(state)?.length}`));
  return element('div', { class: 'progress' },
    element('p', {}, element('b', {}, `${read} of ${blocks.length}`), blocks.some((item) => item.isReverted) ? ' changed or reverted blocks read' : ' changed blocks read'),
    blocks.length > 0 && minimap(blocks),
    element('ul', { class: 'legend' }, legend));
}
