# Takes on the open pull requests that no event has kept up to date, such as one that kept `revpin wake`
# from running. It is a file of its own, since GitHub turns a scheduled workflow off after 60 quiet days.
name: revpin schedule

on:
  schedule:
    - cron: '23 * * * *'
  workflow_dispatch:
  # A new rule bears on every open pull request.
  push:
    branches: ['%DEFAULT_BRANCH%']
    paths: [revpin.toml, CODEOWNERS, '*/CODEOWNERS', '.github/workflows/revpin*']

permissions: {}

env:
  %SOURCE_LINES%

jobs:
  sync:
    concurrency:
      group: revpin-schedule
      cancel-in-progress: false
    %JOB%
