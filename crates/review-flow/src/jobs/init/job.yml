runs-on: ubuntu-latest
timeout-minutes: 30
permissions:
  contents: write # the state branch
  pull-requests: write # the summary comment
  statuses: write
env:
  # The GitHub App that sets the status and reads teams, if any: `revpin init --update --app ID`.
  REVPIN_APP_ID: '%APP%'
steps:
  %INSTALL%
  - name: Sign in as the App
    id: app
    if: env.REVPIN_APP_ID
    uses: actions/create-github-app-token@v3
    with:
      app-id: ${{ env.REVPIN_APP_ID }}
      private-key: ${{ secrets.REVPIN_APP_KEY }}
  - name: Sync
    # Also if the App could not sign in, since a green status must not outlast what it was for.
    if: ${{ !cancelled() && steps.installed.outcome == 'success' }}
    env:
      GH_TOKEN: ${{ github.token }}
      REVPIN_APP_TOKEN: ${{ steps.app.outputs.token }}
      # The workflow's own token cannot read teams. Without an App, set this secret if CODEOWNERS or a role names one.
      REVPIN_TEAMS_TOKEN: ${{ secrets.REVPIN_TEAMS_TOKEN }}
      # Unset, nothing is published. A published page may be public even where the repository is not.
      REVPIN_PAGE_BRANCH: ${{ vars.REVPIN_PAGE_BRANCH }}
      REVPIN_PAGE_URL: ${{ vars.REVPIN_PAGE_URL }}
    # Add --request-reviews to have GitHub ask those whose turn it is.
    run: revpin sync%ADVISORY%%WHICH% --site page/review.html
  - name: Keep the review page
    # This action does not run on an Enterprise Server.
    if: ${{ !cancelled() && (endsWith(github.server_url, '/github.com') || endsWith(github.server_url, '.ghe.com')) }}
    continue-on-error: true
    uses: actions/upload-artifact@v6
    with:
      name: review-page
      path: page
      if-no-files-found: ignore
      overwrite: true
