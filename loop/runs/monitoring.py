"""The objectives of `regrade.toml`, held against a window of stored traces."""

from collections import defaultdict
from collections.abc import Sequence

from loop.common.objectives import Assessment, assess, parse_objective
from loop.runs.metrics import measure
from loop.runs.trial import Trial, measures
from loop.settings import Settings
from loop.suite.conversations import Conversation
from loop.suite.scoring import Scored

_ONLY_IN_CASES = ("by_scenario", "tool_precision", "tool_recall")


class Window:
    """Each conversation counts as one trial, which succeeds if it breaks no eval."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._trials: list[Trial] = []
        self._of_turn: dict[str, Trial] = {}

    def see(self, run: Conversation) -> Conversation:
        trace, places = run
        measured = measures(trace.transcript, self._settings.kpis)
        trial = Trial(eval_id="", case_id=trace.trace_id, number=1, verdict="pass", **measured)
        self._trials.append(trial)
        turns = [turn for turn, _ in places.turns] if places else [trace.trace_id]
        self._of_turn |= dict.fromkeys(turns, trial)
        return run

    def assess(self, scored: Sequence[Scored]) -> tuple[list[Assessment], set[str]]:
        """Each objective and threshold with its value, and the evals whose single failures they allow for."""
        gate = self._settings.gate
        passes: dict[str, list[bool]] = defaultdict(list)
        for item in scored:
            trial, verdict = self._of_turn[item.trace_id], item.result.verdict
            if verdict in ("pass", "fail") and item.gates:
                passes[item.eval_id].append(verdict == "pass")
            if (verdict == "fail" and item.gates) or (verdict == "error" and trial.verdict == "pass"):
                trial.verdict = verdict
        paths = {text: parse_objective(text).path for text in gate.objectives}
        found = assess(
            [text for text, path in paths.items() if path[0] not in _ONLY_IN_CASES], measure(self._trials)
        )
        for eval_id, least in gate.thresholds.items():
            if own := passes.get(eval_id):
                rate, text = sum(own) / len(own), f"{eval_id} >= {least:.0%}"
                found.append(Assessment(objective=text, value=rate, met=rate >= least - 1e-9))
        # An objective on cost or speed says nothing of how many failures are bearable.
        bounded = any(path[0] == "success" for path in paths.values())
        return found, set(passes if bounded else gate.thresholds)
