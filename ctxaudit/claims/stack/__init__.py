"""What the text says that the project is built with, held against its manifests."""
