"""Instructions that are loaded together and cannot both be followed."""
