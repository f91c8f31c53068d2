# Stands in for actions/create-github-app-token.
name: Sign in
description: Makes a token from an App's id and key, and fails with no key
inputs:
  app-id: { description: The App's id }
  private-key: { description: Its key }
outputs:
  token: { description: The token, value: '${{ steps.make.outputs.token }}' }
runs:
  using: composite
  steps:
    - id: make
      shell: bash
      run: |
        test -n '${{ inputs.private-key }}'
        echo 'token=token-of-${{ inputs.app-id }}-by-${{ inputs.private-key }}' >> "$GITHUB_OUTPUT"
