"""Runs of an agent, and the formats that they come in."""
