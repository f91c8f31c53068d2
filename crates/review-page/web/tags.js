// What a reader can say: the fields of each dialog, and the tag or the act that they make.

/** GitHub takes 65,536 characters in a comment. */
const LONGEST_LIST = 50_000;

/** @type {(lines: [string, string | null | undefined][], text?: string) => Act} */
function tag(lines, text = '') {
  const header = lines.filter(([, value]) => value).map(([key, value]) => `${key}: ${value}`);
  return { act: 'tag', text: [header.join('\n'), text.trim()].filter(Boolean).join('\n\n') };
}

/** @type {(values: string[], name: string) => HTMLSelectElement} */
const choice = (values, name) => element('select', { name }, values.map((value) => option(value, value || 'not said')));

/** @type {(name: string, isNeeded: boolean) => HTMLTextAreaElement} */
const writingField = (name, isNeeded) => element('textarea', { name, rows: '4', autofocus: '', required: isNeeded ? '' : undefined });

/** @type {() => HTMLInputElement} */
function roleField() {
  const input = element('input', { name: 'role', placeholder: 'reviewer', pattern: '[a-z][a-z0-9\\-]*', title: 'Lower-case letters, digits and hyphens' });
  input.value = recall('revpin:role') ?? '';
  if (!input.validity.valid) input.value = '';
  input.addEventListener('change', () => input.validity.valid && remember('revpin:role', input.value));
  return input;
}

/** The quotation goes last, since the first line is what lists show. @type {(review: Review, item: Item, selected?: string) => void} */
function composeComment(review, item, selected) {
  const [kind, role, text] = [choice(review.settings.kinds, 'kind'), roleField(), writingField('text', true)];
  const quote = element('textarea', { name: 'quote', rows: '2' }, selected);
  const about = labelled('On these words', quote);
  compose(review, {
    title: `Comment on ${item.title}`,
    draft: draftKey(review, `comment ${item.key}`),
    fields: [labelled('Kind', kind), labelled('Role', role), about, labelled('Comment', text)],
    action: 'Post the comment',
    write() {
      about.hidden = !quote.value && document.activeElement !== quote;
      const quoted = quote.value.trim() && quote.value.trim().replace(/^/gm, '> ');
      return [tag([['block', item.label], ['kind', kind.value], ['role', role.value], ['at', review.commit]], `${text.value.trim()}\n\n${quoted}`)];
    },
  });
}

/** It makes several tags only where one comment cannot hold them all. @type {(review: Review, items: Item[], subject: string, done: () => void) => void} */
function composeVerdict(review, items, subject, done) {
  const [chosen, labels] = [new Set(items.map(({ key }) => key)), new Set(items.map(({ target, label }) => `${target} ${label}`))];
  const twin = review.items.find((item) => isToRead(item) && !chosen.has(item.key) && labels.has(`${item.target} ${item.label}`));
  if (twin) {
    visit(addressOf(twin));
    return tell(`Two changes have the label \`${twin.label}\`, and a verdict covers both. Read this one too, tick both, and sign them off together.`);
  }
  const [verdict, role] = [choice(['ok', 'changes', 'waive'], 'verdict'), roleField()];
  const [reason, remark] = [element('input', { name: 'reason' }), element('textarea', { name: 'remark', rows: '2' })];
  const why = labelled('Why it needs no review', reason);
  const named = element('ul', { class: 'named', tabindex: '0', 'aria-label': 'The blocks' }, items.map(({ label }) => element('li', {}, label)));
  /** @type {(items: Item[]) => Act} */
  const on = (items) => tag([
    ...['block', 'page', 'input'].map((key) =>
      /** @type {[string, string]} */ ([key, [...new Set(items.filter((item) => item.target === key).map((item) => item.label))].join(' ')])),
    verdict.value === 'waive' ? ['waive', reason.value.trim()] : ['verdict', verdict.value],
    ['role', role.value],
    ['at', review.commit],
  ], remark.value);
  compose(review, {
    title: `Verdict on ${items.length === 1 ? items[0].title : count(items.length, 'block')}`,
    draft: draftKey(review, subject),
    fields: [labelled('Verdict', verdict), labelled('Role', role), why, labelled('Remark, if any', remark), review.session && named],
    action: 'Post the verdict',
    done,
    write() {
      reason.required = verdict.value === 'waive';
      why.hidden = !reason.required;
      let length = 0;
      return [...grouped(items, (item) => String(Math.floor((length += item.label.length + 1) / LONGEST_LIST))).values()].map(on);
    },
  });
}

/** @type {(review: Review, comment: ReviewComment, decision: string) => void} */
function composeDecision(review, comment, decision) {
  const [outcome, reason] = [choice(['', ...review.settings.outcomes], 'outcome'), writingField('reason', false)];
  compose(review, {
    title: `Mark as ${decision}`,
    draft: draftKey(review, `${decision} ${comment.id}`),
    fields: [labelled('Outcome', outcome), labelled('Reason', reason)],
    action: 'Post the decision',
    write: () => [tag([['resolve', comment.id], ['decision', decision], ['outcome', outcome.value]], reason.value)],
  });
}

/** @type {(review: Review, approves: boolean, ticks: Ticks) => void} */
function composeReview(review, approves, ticks) {
  const [text, action] = [writingField('text', !approves), approves ? 'Approve' : 'Request changes'];
  const blocks = review.items.filter((item) => item.list === 'changed');
  const unticked = blocks.filter((item) => isToRead(item) && !ticks.has(item)).length;
  const meaning = approves
    ? `This vouches for ${count(blocks.length, 'block')}${unticked ? `, including ${unticked} unread that you have not ticked` : ''}.`
    : 'This holds the merge until you approve.';
  compose(review, {
    title: action,
    draft: draftKey(review, action),
    fields: [element('p', {}, meaning), labelled(approves ? 'Remark, if any' : 'What is to change', text)],
    action,
    done: () => approves && ticks.set(blocks, false),
    write: () => [{ act: 'review', approves, text: text.value }],
  });
}

/** @type {(review: Review, thread: Thread) => void} */
function composeReply(review, thread) {
  const text = writingField('text', true);
  compose(review, {
    title: `Reply to ${thread.author}`,
    draft: draftKey(review, `reply ${thread.id}`),
    fields: [element('p', { class: 'quiet' }, thread.summary), labelled('Reply', text)],
    action: 'Post the reply',
    write: () => [{ act: 'reply', thread: thread.id, text: text.value }],
  });
}

/** @type {(review: Review, thread: Thread, seen: number) => void} */
function composeResolution(review, thread, seen) {
  compose(review, {
    title: `Resolve ${thread.author}’s thread`,
    draft: draftKey(review, `resolve ${thread.id}`),
    fields: [element('p', { class: 'quiet' }, thread.summary)],
    action: 'Resolve the thread',
    write: () => [{ act: 'resolve', thread: thread.id, seen }],
  });
}
