# Keeps each pull request's record, summary comment and commit status up to date.
# It holds a token that can write, so it must never check out or run a pull request.
name: revpin

on:
  pull_request_target:
    types: [opened, reopened, synchronize, edited, closed]
  pull_request_review:
  issue_comment:
    types: [created, edited, deleted]
  # Gitea starts no run for a dismissed review or a resolved thread, and none that can write for a
  # comment on a fork's pull request. These take on whatever was missed.
  schedule:
    - cron: '*/10 * * * *'
  workflow_dispatch:
  push:
    branches: ['%DEFAULT_BRANCH%']

permissions:
  contents: write # the state branch, and the commit status
  issues: write # the summary comment
  pull-requests: write

env:
  %ARCHIVE_LINES%

jobs:
  sync:
    if: >-
      github.event_name != 'issue_comment' ||
      (github.event.issue.pull_request && !startsWith(github.event.comment.body, '%MARKER%'))
    runs-on: ubuntu-latest
    steps:
      %DOWNLOAD%
      - name: Sync
        env:
          REVPIN_FORGE: gitea
          GITEA_SERVER_URL: ${{ github.server_url }}
          # The job's own token can neither write for a fork nor see who is in a team. But whoever
          # can open a pull request can read a secret, so set this one only if you trust them all.
          GITEA_TOKEN: ${{ secrets.REVPIN_TOKEN || github.token }}
          PR: ${{ github.event.pull_request.number || github.event.issue.number }}
        run: |
          PATH="$RUNNER_TEMP/revpin/bin:$PATH"
          if ! command -v revpin >/dev/null; then
            echo "::error::This runner has no revpin, and no archive is pinned for it. Run: revpin init --update --release URL"
            exit 1
          fi
          if [ -n "$PR" ]; then set --; else set --%WHICH%; fi
          revpin sync%ADVISORY% "$@"
