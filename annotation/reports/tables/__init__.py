"""A report's tables in the shape that papers give them, for the formats that people read."""
