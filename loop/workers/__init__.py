"""Trials and model calls on other machines, through Temporal.

Scoring, the cache and the store stay with the command.
"""
