"""One module for each command, with its parser() and its main(). Each is imported when it runs."""

RESERVED = ("stress", "verify", "new", "listen")
# A problem could have one of these names before it was a command's, and still may.
SHARED = ("run", "profile")
NAMES = RESERVED + SHARED
