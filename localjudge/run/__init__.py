"""The run step, and the only code that knows the operating system. Start at runner.py."""
