"""Held-out data for the drafter: agents of four trades, with notes and an answer key.

The notes and the simulated runs (clinic, devops, bank) are model-written, and the keys model-labelled.
The airline runs are real, from tau-bench; their key is computed by rules.
"""
