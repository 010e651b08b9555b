"""The runtimes, libraries and tools that a repository declares, and their versions."""
