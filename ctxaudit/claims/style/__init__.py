"""Style rules in prose: which topic each is about, what it demands, and for which code."""
