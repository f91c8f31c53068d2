// The dialog in which anything is written. What is typed there is kept until it is posted or copied.

/** @type {(review: Review, subject: string) => string} */
const draftKey = (review, subject) => `revpin:draft:${review.name || location.pathname}:${subject}`;

/** @type {(text: string, control: HTMLElement) => HTMLElement} */
const labelled = (text, control) => element('label', {}, element('span', {}, text), control);

/** A button that says so when its dialog has a draft. @type {(text: string, key: string, action: () => void, attributes?: Record<string, string>) => HTMLElement} */
const draftButton = (text, key, action, attributes = {}) =>
  button(text, action, { ...attributes, 'data-draft': key, 'data-drafted': String(Boolean(recall(key))) });

/** @type {(form: HTMLFormElement) => (HTMLInputElement | HTMLTextAreaElement)[]} */
const draftedFields = (form) => [.../** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll('[name]:not([name=role])'))];

/** A choice alone is no draft, unless losing it would turn a verdict into `ok`. @type {(key: string, form: HTMLFormElement | null) => void} */
function keepDraft(key, form) {
  const fields = form ? draftedFields(form) : [];
  const isWritten = fields.some((field) => (field.name === 'verdict' ? field.value !== 'ok' : !field.matches('select, [name=quote]') && field.value.trim()));
  remember(key, isWritten ? JSON.stringify(Object.fromEntries(fields.map(({ name, value }) => [name, value]))) : null);
  for (const opener of document.querySelectorAll(`[data-draft="${CSS.escape(key)}"]`)) opener.setAttribute('data-drafted', String(isWritten));
}

/** @type {(key: string, form: HTMLFormElement) => void} */
function restoreDraft(key, form) {
  const draft = JSON.parse(recall(key) ?? '{}');
  for (const field of draftedFields(form)) {
    const quotes = field.name === 'quote' && [...new Set([draft.quote, field.value])].filter(Boolean).join('\n\n');
    field.value = quotes || (draft[field.name] ?? field.value);
  }
}

/** A push can take away the block that a draft was about, and with it the button that opens the draft. @type {(review: Review) => void} */
function showStrandedDrafts(review) {
  const [start, known] = [draftKey(review, 'comment '), new Set(review.items.map(({ key }) => key))];
  const stranded = storedKeys().filter((key) => key.startsWith(start) && !known.has(key.slice(start.length)));
  const discard = (/** @type {string} */ key) => () => {
    remember(key, null);
    showStrandedDrafts(review);
  };
  refill('stranded', stranded.map((key) => notice(
    `You have a draft on ${key.slice(start.length)}, which this version does not have. Copy it into a new comment, or discard it.`,
    element('p', { class: 'words' }, JSON.parse(recall(key) ?? '{}').text), button('Discard', discard(key)))));
}

/** @type {(review: Review, composition: Composition) => void} */
function compose(review, composition) {
  const { title, draft, fields, write } = composition;
  const dialog = /** @type {HTMLDialogElement} */ (byId('composer'));
  const [form, said] = [element('form', {}, element('div', { class: 'fields' }, fields)), element('p', { role: 'status', class: 'said' })];
  restoreDraft(draft, form);
  const changed = () => {
    for (const needed of draftedFields(form)) needed.setCustomValidity(needed.required && !needed.value.trim() ? 'Write something here.' : '');
    said.textContent = '';
  };
  form.addEventListener('input', () => {
    keepDraft(draft, form);
    write();
    changed();
  });
  form.addEventListener('submit', (event) => event.preventDefault());
  write();
  changed();
  append(form, review.session ? poster(review, review.session, composition, form, said) : copier(review, composition, form, said));
  dialog.replaceChildren(element('div', { class: 'section-head' }, element('h2', { id: 'composer-title' }, title), button('Close', () => dialog.close())), form);
  dialog.showModal();
  (form.querySelector('[autofocus]') ? undefined : form.querySelector('button'))?.focus();
}

/** @type {(review: Review, session: Session, composition: Composition, form: HTMLFormElement, said: HTMLElement) => Child[]} */
function poster(review, session, { action, draft, write, done }, form, said) {
  const dialog = /** @type {HTMLDialogElement} */ (byId('composer'));
  const submit = element('button', { class: 'primary', 'aria-keyshortcuts': 'Control+Enter' }, action);
  form.addEventListener('keydown', (event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && form.requestSubmit());
  form.addEventListener('submit', async () => {
    if (submit.ariaDisabled) return;
    const sent = recall(draft);
    [submit.ariaDisabled, said.textContent] = ['true', 'Posting…'];
    try {
      const outcome = await session.post(review, write());
      if (recall(draft) === sent) keepDraft(draft, null);
      if (form.isConnected) dialog.close();
      done?.();
      await session.showOutcome(outcome);
    } catch (error) {
      const failure = `${/** @type {Error} */ (error).message} What you wrote is kept, and trying again cannot post it twice.`;
      said.replaceChildren(notice(message(failure)));
      if (!dialog.open || !form.isConnected) tell(failure);
      submit.ariaDisabled = null;
    }
  });
  return [said, element('p', { class: 'submit' }, submit, element('span', { class: 'quiet' }, `As ${review.viewer}, at ${review.commit?.slice(0, 7)}`))];
}

/** A forge cannot fill in a comment box, so a tag is copied, and pasted there. @type {(review: Review, composition: Composition, form: HTMLFormElement, said: HTMLElement) => Child[]} */
function copier(review, { draft, write }, form, said) {
  const tags = element('div', {});
  /** @type {(preview: HTMLTextAreaElement) => Promise<void>} */
  const copyFrom = async (preview) => {
    if (!form.reportValidity()) return;
    const isCopied = await copy(preview.value);
    if (isCopied) keepDraft(draft, null);
    else preview.select();
    said.textContent = isCopied ? '✓ Copied. Paste it as a new comment on the pull request.' : 'Copy the selected text, and paste it as a new comment on the pull request.';
  };
  const refresh = () => {
    const previews = write().map(({ text }) => element('textarea', { class: 'tag', readonly: '', rows: '6', 'aria-label': 'The tag' }, text));
    const name = (/** @type {number} */ index) => (previews.length === 1 ? 'Copy' : `Copy comment ${index + 1} of ${previews.length}`);
    tags.replaceChildren(...previews.flatMap((preview, index) => [button(name(index), () => copyFrom(preview), { class: 'primary' }), preview]));
  };
  form.addEventListener('input', refresh);
  refresh();
  // Following the link takes the tag along, so that what is pasted is never an earlier draft.
  const go = link('Open the pull request ↗', review.url && `${review.url}#new_comment_field`, 'go');
  go.addEventListener('click', (event) => {
    const previews = tags.querySelectorAll('textarea');
    if (!form.reportValidity()) event.preventDefault();
    else if (previews.length === 1) copyFrom(previews[0]);
  });
  return [tags, said, review.url && go];
}
