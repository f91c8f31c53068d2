# Stands in for actions/cache/restore. Its one entry is the directory $KEPT/cache.
name: Restore
description: Copies the cache's entry, if there is one
inputs:
  path: { description: Where to }
  key: { description: Its name }
outputs:
  cache-hit: { description: Whether there is one, value: '${{ steps.copy.outputs.hit }}' }
  cache-primary-key: { description: Its name, value: '${{ inputs.key }}' }
runs:
  using: composite
  steps:
    - id: copy
      shell: bash
      run: |
        if [ -d "$KEPT/cache" ]; then
          cp -R "$KEPT/cache/." ${{ inputs.path }}
          echo hit=true >> "$GITHUB_OUTPUT"
        fi
