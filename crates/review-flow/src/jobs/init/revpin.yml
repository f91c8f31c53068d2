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

permissions: {}

env:
  %SOURCE_LINES%

jobs:
  sync:
    if: >-
      github.event_name != 'issue_comment' ||
      (github.event.issue.pull_request && !startsWith(github.event.comment.body, '%MARKER%'))
    # A newer run takes a waiting one's place. That loses nothing, since every run reads everything.
    concurrency:
      group: >-
        revpin-${{ github.event.issue.number || inputs.pr ||
        format('{0}-{1}', github.event.workflow_run.head_sha, github.event.workflow_run.head_branch) }}
      cancel-in-progress: false
    %JOB%
      %WITHDRAW%
