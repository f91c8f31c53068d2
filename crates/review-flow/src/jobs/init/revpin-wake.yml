# Wakes the workflow `revpin`. These events run the pull request's own copy of a workflow, and for a
# fork with a token that cannot write. So this one does nothing, and the other runs when it ends.
name: revpin wake

on:
  pull_request:
    types: [opened, reopened, synchronize, edited, closed]
  pull_request_review:
    types: [submitted, edited, dismissed]
  pull_request_review_comment:
    types: [created, edited, deleted]
  merge_group:

permissions: {}

jobs:
  wake:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - run: "true"
