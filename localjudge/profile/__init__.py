"""The machinery of profile: try growing sizes, fit how the cost grows, and sample the lines."""
