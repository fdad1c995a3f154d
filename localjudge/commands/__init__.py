"""One module for each command, with its parser() and its main(). Each is imported when it runs."""
