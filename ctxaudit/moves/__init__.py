"""Which text leaves the files that agents always load, and where it goes. `prune` makes the edits."""
