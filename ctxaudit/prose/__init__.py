"""All that reads natural language. docs/reading.md explains it."""
