"""Whether a change is a fix, and getting a coding agent to make one."""
