- name: Download revpin
  id: download
  if: runner.os == 'Linux' && env[format('REVPIN_ARCHIVE_{0}', runner.arch)] && !vars.REVPIN_REV
  env:
    ARCHIVE: ${{ env[format('REVPIN_ARCHIVE_{0}', runner.arch)] }}
    SHA256: ${{ env[format('REVPIN_SHA256_{0}', runner.arch)] }}
    # Only a private copy of revpin needs this secret.
    TOKEN: ${{ secrets.REVPIN_SOURCE_TOKEN }}
  run: |
    mkdir -p "$RUNNER_TEMP/revpin"
    cd "$RUNNER_TEMP/revpin"
    if ! printf '%s\n' 'Accept: application/octet-stream' ${TOKEN:+"Authorization: Bearer $TOKEN"} |
      curl --fail --silent --show-error --location --retry 3 --header @- --output archive "$ARCHIVE"; then
      echo "::error::$ARCHIVE cannot be downloaded. If it is private, set the secret REVPIN_SOURCE_TOKEN to a token that can read it."
      exit 1
    fi
    if ! echo "$SHA256  archive" | sha256sum --check --status; then
      echo "::error::$ARCHIVE does not have the SHA-256 that is pinned, so none of it was run. If you trust the change, run: revpin init --update"
      exit 1
    fi
    tar --extract --file archive --strip-components 1
