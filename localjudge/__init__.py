"""A local judge: find cases, run a program under limits, compare, report."""

__version__ = "1.0.0"
