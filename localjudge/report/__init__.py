"""The report step: all that a person reads is worded and printed here."""
