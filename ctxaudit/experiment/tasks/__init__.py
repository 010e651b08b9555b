"""Fair tasks: finding them in history, keeping their solutions from the agent, and grading them."""
