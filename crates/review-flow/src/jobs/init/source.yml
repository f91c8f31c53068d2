# The release archive for each kind of runner, and the SHA-256 that it must have.
REVPIN_ARCHIVE_X64: '%ARCHIVE_X64%'
REVPIN_SHA256_X64: '%SHA256_X64%'
REVPIN_ARCHIVE_ARM64: '%ARCHIVE_ARM64%'
REVPIN_SHA256_ARM64: '%SHA256_ARM64%'
# What is built where there is none: a commit or a tag, never a branch. Repository variables of these
# names take precedence, and with the variable REVPIN_REV no archive is used.
REVPIN_SOURCE: ${{ vars.REVPIN_SOURCE || '%SOURCE%' }}
REVPIN_REV: ${{ vars.REVPIN_REV || '%REV%' }}
