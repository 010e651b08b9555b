"""The style rules in a document, held against what the repository's tools enforce."""
