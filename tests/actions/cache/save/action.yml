# Stands in for actions/cache/save.
name: Save
description: Copies a directory to $KEPT/cache
inputs:
  path: { description: The directory }
  key: { description: The entry's name }
runs:
  using: composite
  steps:
    - shell: bash
      run: test -n '${{ inputs.key }}' && mkdir -p "$KEPT" && cp -R ${{ inputs.path }} "$KEPT/cache"
