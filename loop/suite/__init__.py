"""Eval files, the suites that they make up, and scoring by them."""
