"""Functions, classes, variables and keys that the text names, held against the code."""
