"""A run's report. Text, Markdown and HTML lay out the same parts, and JSON holds every number."""
