"""Failures that code can find in a transcript, and whose fault each one was."""

from loop.traces.findings.detection import find
from loop.traces.findings.finding import BLAMES, TYPES, Blame, Finding
from loop.traces.findings.stages import Stages, stages

__all__ = ["BLAMES", "TYPES", "Blame", "Finding", "Stages", "find", "stages"]
