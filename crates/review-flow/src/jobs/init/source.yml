# Repository variables of these names take precedence. Pin a commit or a tag, never a branch.
REVPIN_SOURCE: ${{ vars.REVPIN_SOURCE || '%SOURCE%' }}
REVPIN_REV: ${{ vars.REVPIN_REV || '%REV%' }}
