# Keeps each pull request's record, summary comment and commit status up to date.
# It holds a token that can write, so it must never check out or run a pull request.
name: revpin

on:
  workflow_run:
    workflows: [revpin wake]
    types: [completed]
  issue_comment:
    types: [created, edited, deleted]
  workflow_dispatch:
    inputs:
      pr:
        description: The pull request's number
        required: true
  # Only to fill the cache, which a run that a comment or a fork started may not do.
  push:
    branches: ['%DEFAULT_BRANCH%']

permissions: {}

env:
  %SOURCE_LINES%

jobs:
  sync:
    if: >-
      github.event_name != 'issue_comment' ||
      (github.event.issue.pull_request && !startsWith(github.event.comment.body, '%MARKER%'))
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write # the state branch
      pull-requests: write # the summary comment
      statuses: write
    # A newer run takes a waiting one's place. That loses nothing, since every run reads everything.
    concurrency:
      group: >-
        revpin-${{ github.event.issue.number || inputs.pr ||
        format('{0}-{1}', github.event.workflow_run.head_sha, github.event.workflow_run.head_branch) }}
      cancel-in-progress: false
    steps:
      %INSTALL%
      - name: Sync
        if: github.event_name != 'push'
        env:
          GH_TOKEN: ${{ github.token }}
          # The token above cannot read teams. Set this secret if CODEOWNERS or a role names one.
          REVPIN_TEAMS_TOKEN: ${{ secrets.REVPIN_TEAMS_TOKEN }}
          # Unset, nothing is published. A published page may be public even where the repository is not.
          REVPIN_PAGE_BRANCH: ${{ vars.REVPIN_PAGE_BRANCH }}
          REVPIN_PAGE_URL: ${{ vars.REVPIN_PAGE_URL }}
        # Add --request-reviews to have GitHub ask those whose turn it is.
        run: revpin sync --site page/review.html
      - name: Keep the review page
        if: ${{ !cancelled() && github.event_name != 'push' }}
        uses: actions/upload-artifact@v6
        with:
          name: review-page
          path: page
          if-no-files-found: ignore
          overwrite: true
