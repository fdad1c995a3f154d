"""The machinery of stress: try one input, propose smaller ones, and drive the search."""
