"""A local judge: find cases, build a program, run it under limits, compare, report."""

__version__ = "1.1.0"
