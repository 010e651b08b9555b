"""Small tools that know nothing of repositories or agents."""
