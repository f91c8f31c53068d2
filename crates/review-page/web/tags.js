// Writing tags. GitHub cannot fill in a comment box, so a tag is copied, and pasted there.

/** GitHub takes 65,536 characters in a comment. */
const LONGEST_LIST = 60_000;

/** @type {(lines: [string, string | null | undefined][], text?: string) => string} */
function tag(lines, text = '') {
  const header = lines.filter(([, value]) => value).map(([key, value]) => `${key}: ${value}`);
  return [header.join('\n'), text.trim()].filter(Boolean).join('\n\n');
}

/** @type {(text: string, control: HTMLElement) => HTMLElement} */
const labelled = (text, control) => element('label', {}, element('span', {}, text), control);

/** @type {(values: string[], name: string) => HTMLSelectElement} */
const choice = (values, name) => element('select', { name }, values.map((value) => option(value, value || 'not said')));

/** @type {() => HTMLInputElement} */
function roleField() {
  const input = element('input', { name: 'role', placeholder: 'reviewer', pattern: '[a-z][a-z0-9\\-]*', title: 'Lower-case letters, digits and hyphens' });
  input.value = recall('revpin:role') ?? '';
  input.addEventListener('change', () => remember('revpin:role', input.value));
  return input;
}

/** @type {(review: Review, item: Item) => void} */
function composeComment(review, item) {
  const [kind, role] = [choice(review.settings.kinds, 'kind'), roleField()];
  const text = element('textarea', { name: 'text', rows: '4', autofocus: '' });
  const fields = [labelled('Kind', kind), labelled('Role', role), labelled('Comment', text)];
  compose(review, `Comment on ${item.title}`, fields, () =>
    [tag([['block', item.label], ['kind', kind.value], ['role', role.value], ['at', review.commit]], text.value)]);
}

/** @type {(review: Review, items: Item[]) => void} */
function composeVerdict(review, items) {
  const [verdict, role] = [choice(['ok', 'changes', 'waive'], 'verdict'), roleField()];
  const reason = element('input', { name: 'reason', pattern: '.*\\S.*' });
  const remark = element('textarea', { name: 'remark', rows: '2' });
  const why = labelled('Why it needs no review', reason);
  /** @type {(items: Item[]) => string} */
  const write = (items) => tag([
    ...['block', 'page', 'input'].map((key) =>
      /** @type {[string, string]} */ ([key, [...new Set(items.filter((item) => item.target === key).map((item) => item.label))].join(' ')])),
    verdict.value === 'waive' ? ['waive', reason.value.trim()] : ['verdict', verdict.value],
    ['role', role.value],
    ['at', review.commit],
  ], remark.value);
  const title = `Verdict on ${items.length === 1 ? items[0].title : count(items.length, 'block')}`;
  compose(review, title, [labelled('Verdict', verdict), labelled('Role', role), why, labelled('Remark, if any', remark)], () => {
    reason.required = verdict.value === 'waive';
    why.hidden = !reason.required;
    reason.disabled = !reason.required;
    let length = 0;
    return [...grouped(items, (item) => String(Math.floor((length += item.label.length + 1) / LONGEST_LIST))).values()].map(write);
  });
}

/** @type {(review: Review, comment: ReviewComment, decision: string) => void} */
function composeDecision(review, comment, decision) {
  const [outcome, reason] = [choice(['', ...review.settings.outcomes], 'outcome'), element('textarea', { name: 'reason', rows: '3' })];
  compose(review, `Mark as ${decision}`, [labelled('Outcome', outcome), labelled('Reason', reason)], () =>
    [tag([['resolve', comment.id], ['decision', decision], ['outcome', outcome.value]], reason.value)]);
}

/**
 * Opens the dialog, with the tag already copied. `write` gives several only where one comment cannot hold it all.
 * @type {(review: Review, title: string, fields: HTMLElement[], write: () => string[]) => void}
 */
function compose(review, title, fields, write) {
  const dialog = /** @type {HTMLDialogElement} */ (byId('composer'));
  const [form, tags, said] = [element('form', {}, fields), element('div', {}), element('p', { role: 'status', class: 'said' })];
  /** @type {(preview: HTMLTextAreaElement) => Promise<void>} */
  const copyFrom = async (preview) => {
    if (!form.reportValidity()) return;
    const isCopied = await copy(preview.value);
    if (!isCopied) preview.select();
    said.textContent = isCopied ? '✓ Copied. Paste it as a new comment on the pull request.' : 'Copy the selected text, and paste it as a new comment on the pull request.';
  };
  const refresh = () => {
    const previews = write().map((text) => element('textarea', { class: 'tag', readonly: '', rows: '6', 'aria-label': 'The tag' }, text));
    const name = (/** @type {number} */ index) => (previews.length === 1 ? 'Copy' : `Copy comment ${index + 1} of ${previews.length}`);
    tags.replaceChildren(...previews.flatMap((preview, index) => [preview, button(name(index), () => copyFrom(preview), { class: 'primary' })]));
    said.textContent = 'Copy it when you are done.';
    return previews[0];
  };
  form.addEventListener('input', refresh);
  form.addEventListener('submit', (event) => event.preventDefault());
  // Following the link takes the tag along, so that what is pasted is never an earlier draft.
  const go = link('Open the pull request ↗', review.url && `${review.url}#new_comment_field`, 'go');
  go.addEventListener('click', () => {
    const previews = tags.querySelectorAll('textarea');
    if (previews.length === 1) copyFrom(previews[0]);
  });
  const head = element('div', { class: 'section-head' }, element('h2', { id: 'composer-title' }, title), button('Close', () => dialog.close()));
  dialog.replaceChildren(head, form, tags, said, review.url ? go : '');
  dialog.showModal();
  copyFrom(refresh());
}
