"""The report for a coding agent."""
