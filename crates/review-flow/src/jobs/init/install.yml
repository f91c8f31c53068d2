- name: Look for revpin in the cache
  id: cache
  uses: actions/cache/restore@v5
  with:
    path: ~/.revpin
    key: revpin-${{ runner.os }}-${{ runner.arch }}-${{ env.REVPIN_REV }}-${{ env.REVPIN_SOURCE }}
- name: Build revpin
  if: steps.cache.outputs.cache-hit != 'true'
  # Away from any checkout, whose cargo settings would otherwise apply.
  working-directory: ${{ runner.temp }}
  run: |
    if [ -z "$REVPIN_SOURCE" ]; then
      echo "::error::Set the repository variable REVPIN_SOURCE to the git address of revpin."
      exit 1
    fi
    rustup toolchain install %RUST% --profile minimal --no-self-update
    cargo +%RUST% install --locked --root ~/.revpin --git "$REVPIN_SOURCE" --rev "$REVPIN_REV" revpin folio-review
- name: Keep it in the cache
  if: steps.cache.outputs.cache-hit != 'true'
  uses: actions/cache/save@v5
  with:
    path: ~/.revpin
    key: ${{ steps.cache.outputs.cache-primary-key }}
- name: Put it on the path
  run: echo ~/.revpin/bin >> "$GITHUB_PATH"
