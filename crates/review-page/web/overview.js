// The top of the page: which pull request this is, the gate's answer, and what holds it.

/** The facts that can hold the gate, each with its noun, its state, and what tells the items that it is about. @type {[string, string, string, (item: Item, review: Review) => boolean][]} */
const HOLDS = [
  ['uncoveredBlocks', 'block', 'to read', (item) => item.target === 'block' && isToRead(item)],
  ['unreviewedPages', 'page', 'to read', (item) => item.target === 'page' && isToRead(item)],
  ['missedPages', 'unpredicted page', 'to read', (item) => item.target === 'page' && isToRead(item)],
  ['undeterminedInputs', 'input', 'to read', (item) => item.target === 'input' && isToRead(item)],
  ['openDefects', 'defect', 'open', (item, review) => item.comments.some((comment) => isOpen(review, comment) && comment.review.kind === 'defect')],
  ['otherOpenComments', 'other comment', 'open', (item, review) => item.comments.some((comment) => isOpen(review, comment) && comment.review.kind !== 'defect')],
  ['changesRequested', 'request', 'for changes', (item) => item.state === 'changes-requested'],
  ['unresolvedThreads', 'thread', 'unresolved', (item) => item.threads.some((thread) => thread.holds)],
];

/** @type {(review: Review) => void} */
function showMasthead({ files, name, url, viewer }) {
  const { base, head } = files['changeset.json'] ?? {};
  const branch = head && !head.commit?.startsWith(head.ref) && head.ref !== 'HEAD' ? head.ref : undefined;
  const title = files['discussion.json']?.title ?? `Review of ${branch ?? (url ? name : 'a change')}`;
  const version = (/** @type {Revision} */ { ref, commit }) => element('code', {}, commit && !commit.startsWith(ref) ? `${ref} ${commit.slice(0, 7)}` : ref.slice(0, commit ? 7 : undefined));
  const [author, published] = [files['status.json']?.author, files['staging.json']?.mainSite];
  document.title = name ? `${title} · ${name}` : title;
  byId('title').textContent = title;
  refill('pull', url && link(name || 'The pull request', url));
  refill('span', author && `By ${author} · `, base && head && [version(base), ' → ', version(head)], viewer && ` · You are ${viewer}`, published && [' · ', link('The published site', published)]);
}

/** Whether it may merge, and each thing that holds it as a link to its first block. @type {(review: Review, gate: Gate, isCovered: boolean) => Child[]} */
function mayMerge(review, gate, isCovered) {
  const status = review.files['status.json'];
  const holds = HOLDS.filter(([fact]) => gate.facts[fact]).flatMap(([fact, noun, state, isAbout], index) => {
    const [text, first] = [`${count(Number(gate.facts[fact]), noun)} ${state}`, review.items.find((item) => isAbout(item, review))];
    return [index ? ', ' : ': ', first ? element('a', { href: addressOf(first) }, text) : text];
  });
  if (review.newer) return ['This answer is for the version on screen, which is no longer the latest', ...holds, '.'];
  if (status?.merged) return [isCovered ? 'It has merged, and nothing held the gate' : 'It has merged', ...holds, '.'];
  if (isCovered) return ['It may merge: nothing holds the gate.'];
  return [status?.override ? 'It may merge, by an override' : 'It may not merge yet', ...holds, '.'];
}

/** @type {(review: Review) => void} */
function showGate(review) {
  const status = review.files['status.json'];
  const gate = status ?? review.files['coverage.json'];
  const isCovered = status?.covered ?? !HOLDS.some(([fact]) => gate?.facts[fact]);
  const excuse = status?.merged?.result === 'late' ? 'Read after the merge' : status?.override && 'Overridden';
  const uncovered = excuse ? ['!', excuse, 'warn'] : ['✕', status?.merged ? 'Merged with the gate shut' : 'Not covered', 'bad'];
  const [sign, answer, tone] = !gate ? ['?', 'Not known', 'plain'] : isCovered ? ['✓', 'Covered', 'good'] : uncovered;
  const why = gate ? mayMerge(review, gate, isCovered) : message('`status.json` and `coverage.json` are both missing, so the gate has no answer here.');
  const isOld = review.isOutOfDate || Boolean(review.newer);
  byId('gate').className = isOld ? 'warn' : tone;
  refill('gate',
    element('div', { class: 'answer' },
      element('span', { class: 'emblem', 'aria-hidden': 'true' }, sign),
      element('div', {},
        element('h2', {}, answer, isOld && [' ', badge('Out of date', 'warn')]),
        element('p', { id: 'may-merge' }, why),
        review.isOutOfDate && element('p', {}, 'The comments below are newer than this answer.'),
        status?.progress?.map((line) => element('p', { class: 'quiet' }, `${line}.`)),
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
    element('p', {}, element('b', {}, `${read} of ${blocks.length}`), blocks.some((item) => item.isReverted) ? ' changed or reverted blocks read' : ' changed blocks read', element('span', { id: 'ticked' })),
    blocks.length > 0 && minimap(blocks),
    element('ul', { class: 'legend' }, legend));
}
