"""One module for each command. Each is imported only when its command runs."""

NAMES = ("stress", "verify", "new", "listen")
