- name: Take a green status back, since nothing was judged
  if: failure() && steps.installed.outcome != 'success'
  env:
    TOKEN: ${{ github.token }}
    PR: ${{ github.event.issue.number || inputs.pr }}
    COMMIT: ${{ github.event.workflow_run.head_sha }}
  run: |
    api() {
      echo "Authorization: Bearer $TOKEN" |
        curl --fail --silent --show-error --retry 3 --header @- "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$1" "${@:2}"
    }
    commit=${COMMIT:-$(api "pulls/${PR//[^0-9]/}" | jq --raw-output .head.sha)}
    api "commits/$commit/status?per_page=100" |
      jq --compact-output '.statuses[] | select(.state == "success" and (.context | test("^revpin($|/)")))
        | { context, state: "error", description: "Not judged: revpin could not be installed" }' |
      while read -r status; do api "statuses/$commit" --data "$status" --output /dev/null; done
