# A folio's preview, with its review data, under STAGING/pr-NUMBER/ on the publish branch.
# It runs only when called, from a workflow such as this:
#
#   on: [pull_request, issue_comment]
#   jobs:
#     preview:
#       uses: ./.github/workflows/revpin-folio.yml
#       permissions: { contents: write, pull-requests: read }
#       secrets:
#         REVPIN_SOURCE_TOKEN: ${{ secrets.REVPIN_SOURCE_TOKEN }}
name: revpin folio

on:
  workflow_call:
    inputs:
      folio:
        description: The folio's directory
        type: string
        default: 'folio'
      todos:
        description: The directory that holds todos.json
        type: string
        default: todos
      build:
        description: A shell command that builds the site
        type: string
        default: ''
      site:
        description: The directory that it builds into
        type: string
        default: _site
      publish-branch:
        description: The branch that is served
        type: string
        default: gh-pages
    secrets:
      REVPIN_SOURCE_TOKEN:
        description: A token that can read a private copy of revpin
        required: false

permissions: {}

env:
  # The release archive for each kind of runner, and the SHA-256 that it must have.
  REVPIN_ARCHIVE_X64: ''
  REVPIN_SHA256_X64: ''
  REVPIN_ARCHIVE_ARM64: ''
  REVPIN_SHA256_ARM64: ''
  # What is built where there is none: a commit or a tag, never a branch. Repository variables of these
  # names take precedence, and with the variable REVPIN_REV no archive is used.
  REVPIN_SOURCE: ${{ vars.REVPIN_SOURCE || '' }}
  REVPIN_REV: ${{ vars.REVPIN_REV || 'v0.1.0' }}
  BRANCH: ${{ inputs.publish-branch }}
  PR: ${{ github.event.pull_request.number || github.event.issue.number }}

jobs:
  stage:
    # A fork's token cannot publish.
    if: github.event_name == 'pull_request' && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write
      pull-requests: read
    concurrency:
      group: revpin-stage-${{ github.event.pull_request.number }}
      cancel-in-progress: false
    env:
      HEAD_SHA: ${{ github.event.pull_request.head.sha }}
      BASE: ${{ github.event.pull_request.base.ref }}
      FOLIO: ${{ inputs.folio }}
      TODOS: ${{ inputs.todos }}
      SITE: ${{ inputs.site }}
    steps:
      - name: Download revpin
        id: download
        if: runner.os == 'Linux' && env[format('REVPIN_ARCHIVE_{0}', runner.arch)] && !vars.REVPIN_REV
        env:
          ARCHIVE: ${{ env[format('REVPIN_ARCHIVE_{0}', runner.arch)] }}
          SHA256: ${{ env[format('REVPIN_SHA256_{0}', runner.arch)] }}
          # Only a private copy of revpin needs this secret.
          TOKEN: ${{ secrets.REVPIN_SOURCE_TOKEN }}
        run: |
          mkdir -p "$RUNNER_TEMP/revpin"
          cd "$RUNNER_TEMP/revpin"
          if ! printf '%s\n' 'Accept: application/octet-stream' ${TOKEN:+"Authorization: Bearer $TOKEN"} |
            curl --fail --silent --show-error --location --retry 3 --header @- --output archive "$ARCHIVE"; then
            echo "::error::$ARCHIVE cannot be downloaded. If it is private, set the secret REVPIN_SOURCE_TOKEN to a token that can read it."
            exit 1
          fi
          if ! echo "$SHA256  archive" | sha256sum --check --status; then
            echo "::error::$ARCHIVE does not have the SHA-256 that is pinned, so none of it was run. If you trust the change, run: revpin init --update"
            exit 1
          fi
          tar --extract --file archive --strip-components 1
      - name: Look for a build of revpin in the cache
        id: cache
        if: steps.download.outcome == 'skipped'
        uses: actions/cache/restore@v5
        with:
          path: ${{ runner.temp }}/revpin
          key: revpin-${{ runner.os }}-${{ runner.arch }}-${{ env.REVPIN_REV }}-${{ env.REVPIN_SOURCE }}
      # A step of its own, so that no build script sees the secret.
      - name: Fetch revpin's source
        id: source
        if: steps.download.outcome == 'skipped' && steps.cache.outputs.cache-hit != 'true'
        env:
          TOKEN: ${{ secrets.REVPIN_SOURCE_TOKEN }}
        run: |
          if [ -z "$REVPIN_SOURCE" ]; then
            echo "::error::Set the repository variable REVPIN_SOURCE to the git address of revpin."
            exit 1
          fi
          # shellcheck disable=SC2016 # git's own shell reads the token, so that no command line shows it
          helper='!answer() { echo username=x-access-token; echo "password=$TOKEN"; }; answer'
          if ! GIT_TERMINAL_PROMPT=0 git ${TOKEN:+-c credential.helper= -c "credential.helper=$helper"} \
            clone --quiet --bare -- "$REVPIN_SOURCE" "$RUNNER_TEMP/revpin.git"; then
            echo "::error::$REVPIN_SOURCE cannot be fetched. If it is private, set the secret REVPIN_SOURCE_TOKEN to a token that can read it."
            exit 1
          fi
      - name: Build revpin
        if: steps.source.outcome == 'success'
        run: |
          # Away from any checkout, whose cargo settings would otherwise apply.
          cd "$RUNNER_TEMP"
          rustup toolchain install 1.95 --profile minimal --no-self-update
          cargo +1.95 install --locked --root revpin --git "file:$PWD/revpin.git" --rev "$REVPIN_REV" revpin folio-review
      - name: Keep the build in the cache
        if: steps.source.outcome == 'success'
        uses: actions/cache/save@v5
        with:
          path: ${{ runner.temp }}/revpin
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - name: Put revpin on the path
        id: installed
        run: echo "$RUNNER_TEMP/revpin/bin" >> "$GITHUB_PATH"
      # The head, which reviewers see, and not the merge commit that is checked out by default.
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - name: Build the site
        env:
          BUILD: ${{ inputs.build }}
        run: |
          bash -e -c "$BUILD"
          mkdir -p "$SITE"
          revpin changes --folio "$FOLIO" --base "origin/$BASE" --head "$HEAD_SHA" --merge-base \
            --out "$SITE/changeset.json" --text-out "$SITE/changeset-text.json"
          revpin page --out "$SITE/en/review" --data-root "$SITE"
      - name: Publish the preview
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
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
          update() {
            earlier="$RUNNER_TEMP/earlier.json"
            if [ -e "$preview/review-comments.json" ]; then
              cp "$preview/review-comments.json" "$earlier"
            fi
            rm -rf "$preview"
            mkdir -p "$preview"
            cp -R "$GITHUB_WORKSPACE/$SITE/." "$preview"
            store=()
            if [ -e "$GITHUB_WORKSPACE/$TODOS/todos.json" ]; then
              store=(--todos "$GITHUB_WORKSPACE/$TODOS")
            fi
            ingest --folio "$GITHUB_WORKSPACE/$FOLIO" --blocks-out "$preview/blocks.json" \
              --commit "$HEAD_SHA" --existing "$earlier" "${store[@]}"
          }
          publish "staging(pr-$PR): from $HEAD_SHA"

  # Anyone who can comment starts this job, so it never checks out the pull request.
  comments:
    if: >-
      github.event_name == 'issue_comment' && github.event.issue.pull_request &&
      !startsWith(github.event.comment.body, '<!-- revpin:summary -->')
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      pull-requests: read
    concurrency:
      group: revpin-comments-${{ github.event.issue.number }}
      cancel-in-progress: false
    steps:
      - name: Download revpin
        id: download
        if: runner.os == 'Linux' && env[format('REVPIN_ARCHIVE_{0}', runner.arch)] && !vars.REVPIN_REV
        env:
          ARCHIVE: ${{ env[format('REVPIN_ARCHIVE_{0}', runner.arch)] }}
          SHA256: ${{ env[format('REVPIN_SHA256_{0}', runner.arch)] }}
          # Only a private copy of revpin needs this secret.
          TOKEN: ${{ secrets.REVPIN_SOURCE_TOKEN }}
        run: |
          mkdir -p "$RUNNER_TEMP/revpin"
          cd "$RUNNER_TEMP/revpin"
          if ! printf '%s\n' 'Accept: application/octet-stream' ${TOKEN:+"Authorization: Bearer $TOKEN"} |
            curl --fail --silent --show-error --location --retry 3 --header @- --output archive "$ARCHIVE"; then
            echo "::error::$ARCHIVE cannot be downloaded. If it is private, set the secret REVPIN_SOURCE_TOKEN to a token that can read it."
            exit 1
          fi
          if ! echo "$SHA256  archive" | sha256sum --check --status; then
            echo "::error::$ARCHIVE does not have the SHA-256 that is pinned, so none of it was run. If you trust the change, run: revpin init --update"
            exit 1
          fi
          tar --extract --file archive --strip-components 1
      - name: Look for a build of revpin in the cache
        id: cache
        if: steps.download.outcome == 'skipped'
        uses: actions/cache/restore@v5
        with:
          path: ${{ runner.temp }}/revpin
          key: revpin-${{ runner.os }}-${{ runner.arch }}-${{ env.REVPIN_REV }}-${{ env.REVPIN_SOURCE }}
      # A step of its own, so that no build script sees the secret.
      - name: Fetch revpin's source
        id: source
        if: steps.download.outcome == 'skipped' && steps.cache.outputs.cache-hit != 'true'
        env:
          TOKEN: ${{ secrets.REVPIN_SOURCE_TOKEN }}
        run: |
          if [ -z "$REVPIN_SOURCE" ]; then
            echo "::error::Set the repository variable REVPIN_SOURCE to the git address of revpin."
            exit 1
          fi
          # shellcheck disable=SC2016 # git's own shell reads the token, so that no command line shows it
          helper='!answer() { echo username=x-access-token; echo "password=$TOKEN"; }; answer'
          if ! GIT_TERMINAL_PROMPT=0 git ${TOKEN:+-c credential.helper= -c "credential.helper=$helper"} \
            clone --quiet --bare -- "$REVPIN_SOURCE" "$RUNNER_TEMP/revpin.git"; then
            echo "::error::$REVPIN_SOURCE cannot be fetched. If it is private, set the secret REVPIN_SOURCE_TOKEN to a token that can read it."
            exit 1
          fi
      - name: Build revpin
        if: steps.source.outcome == 'success'
        run: |
          # Away from any checkout, whose cargo settings would otherwise apply.
          cd "$RUNNER_TEMP"
          rustup toolchain install 1.95 --profile minimal --no-self-update
          cargo +1.95 install --locked --root revpin --git "file:$PWD/revpin.git" --rev "$REVPIN_REV" revpin folio-review
      - name: Keep the build in the cache
        if: steps.source.outcome == 'success'
        uses: actions/cache/save@v5
        with:
          path: ${{ runner.temp }}/revpin
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - name: Put revpin on the path
        id: installed
        run: echo "$RUNNER_TEMP/revpin/bin" >> "$GITHUB_PATH"
      - name: Refresh the comments
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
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
          update() {
            if [ ! -e "$preview/blocks.json" ]; then
              echo "::notice::This pull request has no preview yet, so there is nothing to refresh."
              exit 0
            fi
            ingest --blocks "$preview/blocks.json" --existing "$preview/review-comments.json" \
              --commit "$(sed -n 's/^  "commit": "\(.*\)",$/\1/p' "$preview/review-comments.json")"
          }
          publish "review-comments(pr-$PR): refresh on a PR comment"
