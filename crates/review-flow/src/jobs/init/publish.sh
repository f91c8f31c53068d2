# Each try starts afresh from the branch's tip, so that two jobs at once lose nothing.
publish() {
  git init --quiet "$RUNNER_TEMP/published"
  cd "$RUNNER_TEMP/published"
  git config credential.helper '!gh auth git-credential'
  git config user.name 'github-actions[bot]'
  git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
  remote="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
  preview="$PWD/STAGING/pr-$PR"
  for _ in 1 2 3 4 5; do
    tip=$(git ls-remote "$remote" "refs/heads/$BRANCH")
    if [ -n "$tip" ]; then
      git fetch --quiet --depth 1 "$remote" "refs/heads/$BRANCH"
      git reset --quiet --hard FETCH_HEAD
    fi
    update
    git add --all --force
    if [ -z "$(git diff --cached --ignore-matching-lines='^  "generatedAt": ')" ]; then
      echo "Nothing is new."
      return
    fi
    git commit --quiet --message "$1"
    if git push --quiet "$remote" "HEAD:refs/heads/$BRANCH"; then
      return
    fi
    git update-ref -d HEAD
  done
  echo "::error::$BRANCH cannot be pushed to: grant contents: write, and let the workflow past any ruleset on it."
  return 1
}
# Ingests the conversation into the preview, and counts what is left.
ingest() {
  rendered=()
  for file in impact:rendered measured:measured; do
    if [ -e "$preview/rendered-${file%:*}.json" ]; then
      rendered+=("--${file#*:}" "$preview/rendered-${file%:*}.json")
    fi
  done
  folio-review-comments --repo "$GITHUB_REPOSITORY" --pr "$PR" "${rendered[@]}" \
    --out "$preview/review-comments.json" "$@"
  folio-review-coverage --changeset "$preview/changeset.json" --blocks "$preview/blocks.json" \
    --comments "$preview/review-comments.json" "${rendered[@]}" --out "$preview/coverage.json"
}
