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
        default: '%FOLIO%'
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
  %SOURCE_LINES%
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
      %INSTALL%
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
          %PUBLISH%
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
      !startsWith(github.event.comment.body, '%MARKER%')
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      pull-requests: read
    concurrency:
      group: revpin-comments-${{ github.event.issue.number }}
      cancel-in-progress: false
    steps:
      %INSTALL%
      - name: Refresh the comments
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          %PUBLISH%
          update() {
            if [ ! -e "$preview/blocks.json" ]; then
              echo "::notice::This pull request has no preview yet, so there is nothing to refresh."
              exit 0
            fi
            ingest --blocks "$preview/blocks.json" --existing "$preview/review-comments.json" \
              --commit "$(sed -n 's/^  "commit": "\(.*\)",$/\1/p' "$preview/review-comments.json")"
          }
          publish "review-comments(pr-$PR): refresh on a PR comment"
