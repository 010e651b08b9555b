"""What the text says about the repository, held against it."""
