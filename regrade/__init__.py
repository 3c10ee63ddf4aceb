"""The two doors that open inside a user's project: the command, and the pytest plugin."""
