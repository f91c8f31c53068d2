# The release archive for each kind of runner, and the SHA-256 that it must have.
REVPIN_ARCHIVE_X64: '%ARCHIVE_X64%'
REVPIN_SHA256_X64: '%SHA256_X64%'
REVPIN_ARCHIVE_ARM64: '%ARCHIVE_ARM64%'
REVPIN_SHA256_ARM64: '%SHA256_ARM64%'
