"""The commands that a document gives, held against the tasks that the repository has."""
