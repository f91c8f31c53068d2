# Stands in for actions/upload-artifact, and like it refuses to run on an Enterprise Server.
name: Upload
description: Copies a directory to $KEPT
inputs:
  name: { description: What to call it }
  path: { description: The directory }
  if-no-files-found: { description: Not used }
  overwrite: { description: Not used }
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        mkdir -p "$KEPT"
        test "$GITHUB_SERVER_URL" = https://github.com
        [ ! -d '${{ inputs.path }}' ] || cp -R '${{ inputs.path }}/.' "$KEPT/${{ inputs.name }}"
