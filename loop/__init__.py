"""Regrade's stages, from traces and notes to an approved suite and a handoff."""
