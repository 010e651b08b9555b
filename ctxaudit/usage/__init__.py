"""What agents did: one list of events for every agent, and what it says about the instructions."""
