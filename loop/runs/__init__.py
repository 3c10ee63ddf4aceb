"""Rerunning the agent on the suite's cases: replay, agents, metrics, the gate, and comparisons."""
