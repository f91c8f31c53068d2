// Joining the files into one list of items. The only judgement made here is whether two hashes are equal.

/** How each state is shown. It has a sign and a word, so that colour never stands alone. @type {Record<string, {sign: string, word: string, tone: string}>} */
const STATES = {
  reviewed: { sign: '✓', word: 'Read', tone: 'good' },
  waived: { sign: '–', word: 'Waived, not read', tone: 'warn' },
  exempt: { sign: '–', word: 'Exempt, not read', tone: 'plain' },
  unreviewed: { sign: '○', word: 'Unread', tone: 'plain' },
  stale: { sign: '↻', word: 'Edited since read', tone: 'warn' },
  reverted: { sign: '↩', word: 'Reverted since read', tone: 'warn' },
  'changes-requested': { sign: '✕', word: 'Changes requested', tone: 'bad' },
  unknown: { sign: '?', word: 'Not known', tone: 'plain' },
};

/** @type {(verdict: Verdict) => boolean} */
const stands = (verdict) => verdict.standing === 'current' || verdict.standing === 'carried';

/** @type {(item: Item) => boolean} */
const isToRead = (item) => ['unreviewed', 'stale', 'reverted'].includes(item.state ?? '');

/** @type {(review: Review, comment: ReviewComment) => boolean} */
const isOpen = (review, comment) => Boolean(lookUp(review.settings.moves, comment.status)?.length);

/** @type {(review: Review, item: Item) => number} */
const openRemarks = (review, item) =>
  item.comments.filter((comment) => isOpen(review, comment)).length + item.threads.filter((thread) => thread.state !== 'resolved').length;

/** @type {(item: Item, comment: ReviewComment) => boolean} */
const isOnEarlierText = (item, { review }) => Boolean(review.blockHash && item.hash && review.blockHash !== item.hash);

/** @type {(settings: Settings, files: Files, changeset: Changeset) => Review} */
function assemble(settings, files, changeset) {
  const { 'review-comments.json': ledger, 'status.json': status } = files;
  const verdicts = grouped(ledger?.verdicts ?? [], (verdict) => `${verdict.target ?? 'block'} ${verdict.targetLabel}`);
  const changed = changedItems(files, changeset, verdicts);
  const pull = status ?? ledger;
  const said = ledger?.comments[0]?.review.commentUrl ?? ledger?.verdicts?.[0]?.commentUrl;
  const usual = pull && pull.repo !== 'local/local' ? `https://github.com/${pull.repo}/pull/${pull.pr}` : null;
  return {
    settings,
    files,
    items: [...changed, ...renderedItems(files, verdicts), ...placeRemarks(files, changed)],
    byFile: grouped(changed, ({ change }) => change?.head?.file ?? ''),
    commit: [changeset.head?.commit, ledger?.commit].find((id) => /^[0-9a-f]{7,64}$/.test(id ?? '')) ?? null,
    url: files['discussion.json']?.url ?? files['staging.json']?.prUrl ?? said?.split('#')[0] ?? usual,
    name: pull ? `${pull.repo}#${pull.pr}` : '',
    isOutOfDate: isOutOfDate(settings, files, changed),
  };
}

/** @type {(list: Item['list'], label: string, more: Partial<Item>) => Item} */
const newItem = (list, label, more) => ({
  target: 'block', list, label, key: label, title: label, about: '', group: '', section: '', state: null, version: '',
  needs: [], verdicts: [], seen: [], comments: [], threads: [], ...more,
});

/** @type {(files: Files, changeset: Changeset, verdicts: Map<string, VerdictRecord[]>) => Item[]} */
function changedItems(files, changeset, verdicts) {
  const texts = files['changeset-text.json']?.blocks;
  const judged = new Map(files['status.json']?.blocks.map((block) => [`${block.change} ${block.label}`, block]));
  const sections = outlineSections(files['outline.json']);
  const reverted = files['status.json']?.blocks.filter((block) => block.reverted) ?? [];
  const items = [...changeset.changes, ...reverted].map((change) => {
    const { label, base, head } = change;
    const block = judged.get(`${change.change} ${label}`);
    const isRemoved = change.change === 'removed';
    const key = isRemoved && lookUp(texts, `removed:${label}`) ? `removed:${label}` : label;
    const [text, hash] = [lookUp(texts, key), isRemoved ? undefined : lookUp(files['blocks.json'], label)?.hash];
    const item = newItem('changed', label, {
      key, change, text, hash,
      title: text?.title ?? label.slice(label.indexOf('#') + 1),
      about: block?.about ?? text?.change ?? [change.change, ...(change.aspects ?? [])].join(', '),
      version: [base?.pin, head?.pin ?? hash ?? changeset.head?.commit].join(),
      ...whereabouts(head ?? base, sections),
    });
    const records = [label, change.from].flatMap((name) => verdicts.get(`block ${name}`) ?? []);
    return Object.assign(item, standingOf(files, item, records, block));
  });
  const listed = new Map([...sections.values()].flatMap((section) => section.blocks).map((label, index) => [label, index]));
  const position = (/** @type {Item} */ item) => item.text?.position ?? listed.get(item.label) ?? listed.size;
  return items.sort((left, right) => position(left) - position(right));
}

/** @type {(outline: Outline | undefined) => Map<string, {group: string, section: string, blocks: string[]}>} */
const outlineSections = (outline) => new Map((outline?.documents ?? []).flatMap((folio) => folio.chapters).flatMap((chapter) =>
  chapter.sections.map(({ key, title, blocks }) => [key, { group: chapter.title, section: title, blocks }])));

/** A folio's block has a file to itself, so its chapter stands for the file. @type {(place: Place | undefined, sections: ReturnType<typeof outlineSections>) => {group: string, section: string}} */
function whereabouts(place, sections) {
  if (place?.lines) return { group: place.file, section: place.section?.split('#')[1] ?? '' };
  const [chapter, name] = place?.section?.split('::') ?? [];
  const { group, section } = sections.get(place?.section ?? '') ?? { group: chapter ?? 'In no section', section: name ?? '' };
  return { group, section };
}

/** @type {(files: Files, item: Item, records: VerdictRecord[], judged: JudgedBlock | undefined) => Partial<Item>} */
function standingOf(files, item, records, judged) {
  const compared = records.map((record) => byHash(record, item));
  if (judged) {
    const known = new Set(judged.verdicts.map((verdict) => verdict.id));
    const newer = compared.filter((verdict) => !known.has(verdict.id) && stands(verdict) && item.change?.change !== 'removed');
    const reasonOf = (/** @type {Verdict} */ verdict) => records.find((record) => record.id === verdict.id)?.reason;
    const verdicts = [...judged.verdicts.map((verdict) => ({ reason: reasonOf(verdict), ...verdict })), ...newer];
    const needs = judged.wants?.map((want) => want.replace(/^needs /, '')) ?? [
      ...(judged.needs ?? []).map(({ role, missing }) => `${missing} more of ${role}`),
      ...(judged.needsWriter ? ['a person with write permission'] : []),
    ];
    const state = judged.exempt ? 'exempt' : judged.waived ? 'waived' : judged.reverted && judged.state === 'stale' ? 'reverted' : judged.state;
    return { state, needs, verdicts, seen: judged.seen ?? [], isReverted: judged.reverted };
  }
  // The folio bins take no verdict on a removal.
  if (item.change?.change === 'removed') return {};
  if (!files['review-comments.json'] || !item.hash) return { state: 'unknown', verdicts: compared };
  const standing = compared.filter(stands);
  const covered = standing.every(({ verdict }) => verdict === 'waived') ? 'waived' : 'reviewed';
  return { state: standing.length ? covered : compared.length ? 'stale' : 'unreviewed', verdicts: compared };
}

/** @type {(record: VerdictRecord, item: Item) => Verdict} */
function byHash({ id, reviewer, verdict, reason, commentUrl, blockHash, pin, targetLabel }, item) {
  const arePinned = Boolean(pin?.head && item.change?.head?.pin);
  const isSame = targetLabel === item.label && (arePinned ? [pin?.base, pin?.head].join() === item.version : blockHash === item.hash);
  const standing = !item.hash ? 'unknown' : isSame ? 'current' : 'earlier';
  return { id, reviewer, verdict, reason, standing, url: commentUrl, commit: pin?.commit, counts: true };
}

/** @type {(files: Files, verdicts: Map<string, VerdictRecord[]>) => Item[]} */
function renderedItems(files, verdicts) {
  const gate = files['status.json'] ?? files['coverage.json'];
  const [impacts, measured] = [[files['rendered-impact.json'] ?? []].flat(), files['rendered-measured.json']];
  const unread = { page: [...(gate?.unreviewedPages ?? []), ...(gate?.missedPages ?? [])], input: gate?.undeterminedInputs ?? [] };
  const missed = measured?.measured.files.filter((file) => measured.check.missed.includes(file.path)) ?? [];
  /** @type {['page' | 'input', string, string, (string | undefined)?][]} */
  const rows = [];
  for (const file of impacts.flatMap((impact) => impact.files)) {
    if (file.role !== 'index') rows.push(['page', file.path, `${file.role} page, ${file.change ?? 'changed'}`, file.hash]);
  }
  for (const file of missed) rows.push(['page', file.path, 'page that the build did not predict', file.hash]);
  for (const { input, reason, hash } of impacts.flatMap((impact) => impact.undetermined ?? [])) {
    rows.push(['input', input, `input that may change any page${reason ? `: ${reason}` : ''}`, hash]);
  }
  for (const target of /** @type {const} */ (['page', 'input'])) for (const path of unread[target]) rows.push([target, path, target]);
  return [...grouped(rows, ([target, path]) => `${target}:${path}`)].map(([key, [[target, label, about, hash]]]) => {
    const item = newItem('rendered', label, { target, key, about, hash, version: hash ?? files['changeset.json']?.head?.commit ?? '' });
    item.verdicts = (verdicts.get(`${target} ${label}`) ?? []).map((record) => byHash(record, item));
    const standing = item.verdicts.filter((verdict) => verdict.standing !== 'earlier');
    const isWaived = standing.length > 0 && standing.every(({ verdict }) => verdict === 'waived');
    item.state = !gate ? 'unknown' : unread[target].includes(label) ? 'unreviewed' : isWaived ? 'waived' : 'reviewed';
    return item;
  });
}

/** Puts each comment and thread on its changed block, and returns items for those that are on none. @type {(files: Files, changed: Item[]) => Item[]} */
function placeRemarks(files, changed) {
  const known = new Map(changed.map((item) => [item.key, item]));
  /** @type {Item[]} */
  const others = [];
  /** @type {(label: string, isOrphaned: boolean) => Item} */
  const itemOf = (label, isOrphaned) => {
    const key = isOrphaned ? `orphaned:${label}` : label;
    let item = known.get(key);
    if (!item) {
      const about = isOrphaned ? 'no such block now' : 'unchanged';
      item = newItem(isOrphaned ? 'orphaned' : 'unchanged', label, { key, about, hash: lookUp(files['blocks.json'], label)?.hash });
      known.set(key, item);
      others.push(item);
    }
    return item;
  };
  const removed = new Map(changed.filter((item) => item.change?.change === 'removed').map((item) => [item.label, item]));
  for (const comment of files['review-comments.json']?.comments ?? []) {
    itemOf(comment.targetLabel, Boolean(comment.review.orphaned)).comments.push(comment);
    // "Do not delete this" belongs beside the deletion too.
    if (comment.review.orphaned) removed.get(comment.targetLabel)?.comments.push(comment);
  }
  for (const thread of files['status.json']?.threads ?? []) itemOf(thread.label, false).threads.push(thread);
  return [...others.filter((item) => item.list === 'unchanged'), ...others.filter((item) => item.list === 'orphaned')];
}

/** @type {(settings: Settings, files: Files, changed: Item[]) => boolean} */
function isOutOfDate(settings, { 'review-comments.json': ledger, 'status.json': status, 'coverage.json': coverage }, changed) {
  if (!ledger) return false;
  if (status) {
    /** @type {(records: Ledger | Status) => string} */
    const digest = ({ comments, verdicts }) => [...(comments ?? []).map(({ id, status }) => id + status), ...(verdicts ?? []).map(({ id }) => id)].sort().join();
    return Date.parse(ledger.generatedAt) > Date.parse(status.generatedAt ?? '') || (status.comments !== null && digest(ledger) !== digest(status));
  }
  // coverage.json has no time, so its counts are compared.
  const defects = ledger.comments.filter((comment) => comment.review.kind === 'defect' && lookUp(settings.moves, comment.status)?.length);
  const uncovered = new Set(coverage?.uncovered);
  const differs = (/** @type {Item} */ item) => item.hash !== undefined && isToRead(item) !== uncovered.has(item.label);
  return coverage !== undefined && (defects.length !== coverage.facts.openDefects || changed.some(differs));
}
