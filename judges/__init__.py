"""Scoring of agent transcripts by checks and LLM judges. Usable alone: it needs no database."""
