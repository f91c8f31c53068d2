%ARCHIVE_LINES%
# What is built where there is none: a commit or a tag, never a branch. Repository variables of these
# names take precedence, and with the variable REVPIN_REV no archive is used.
REVPIN_SOURCE: ${{ vars.REVPIN_SOURCE || '%SOURCE%' }}
REVPIN_REV: ${{ vars.REVPIN_REV || '%REV%' }}
