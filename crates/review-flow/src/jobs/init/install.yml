%DOWNLOAD%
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
    rustup toolchain install %RUST% --profile minimal --no-self-update
    cargo +%RUST% install --locked --root revpin --git "file:$PWD/revpin.git" --rev "$REVPIN_REV" revpin folio-review
- name: Keep the build in the cache
  if: steps.source.outcome == 'success'
  uses: actions/cache/save@v5
  with:
    path: ${{ runner.temp }}/revpin
    key: ${{ steps.cache.outputs.cache-primary-key }}
- name: Put revpin on the path
  id: installed
  run: echo "$RUNNER_TEMP/revpin/bin" >> "$GITHUB_PATH"
