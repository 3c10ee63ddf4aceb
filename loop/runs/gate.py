"""From trials to green or red. Agents are random, so with a baseline a case is judged by its pass rate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from judges.verdict import Verdict
from loop.common.objectives import Assessment
from loop.common.stats import at_most, fisher_less
from loop.runs.baseline import Key, Standing
from loop.runs.trial import Trial
from loop.settings import GateSettings

RETRIALS = 10
"""Trials in all for a case that is in doubt."""
FALSE_ALARMS = 0.03
"""The chance, shared by all cases, of calling an unchanged agent broken on one of them."""
FALSE_DRIFT = 0.01
"""The same, for a small drop across many cases."""


@dataclass
class CaseResult:
    trials: Sequence[Trial]
    verdict: Verdict
    shown: Trial
    """The trial that explains the verdict."""
    note: str = ""
    known: bool = False
    """It failed in the baseline too."""
    gates: bool = True


@dataclass
class GateResult:
    status: int
    reasons: list[str] = field(default_factory=list)


def outcomes(trials: Sequence[Trial]) -> list[bool]:
    return [trial.verdict == "pass" for trial in trials if trial.verdict != "error"]


def in_doubt(trials: Sequence[Trial], standing: Standing | None) -> bool:
    """A failure may be bad luck, and the pass of a case that used to fail may be good luck."""
    tried = outcomes(trials)
    if standing is None or not tried:
        return False
    return all(tried) if standing.mostly_fails else not all(tried)


def judge_case(trials: Sequence[Trial], standing: Standing | None, cases: int) -> CaseResult:
    passes, failures, errors = ([t for t in trials if t.verdict == v] for v in ("pass", "fail", "error"))
    tried = outcomes(trials)
    known = standing is not None and standing.mostly_fails
    note = f"passed {sum(tried)} of {len(tried)}" if len(trials) > 1 else ""
    if failures and standing:
        note += f"{'; ' * bool(note)}the baseline passed {standing.passes} of {standing.trials}"
    if failures and (standing is None or known or _is_worse(sum(tried), len(tried), standing, cases)):
        shown = next((trial for trial in failures if trial.gates), failures[0])
        return CaseResult(trials, "fail", shown, note, known, shown.gates)
    shown = (errors or passes)[0]
    return CaseResult(trials, shown.verdict, shown, note)


def _is_worse(passes: int, trials: int, standing: Standing, cases: int) -> bool:
    """Whether so few passes are unlikely, allowing for how little the baseline's few trials tell (Jeffreys prior)."""
    if passes == 0:  # nothing that never passes is green
        return True
    chance = at_most(passes, trials, standing.passes + 0.5, standing.trials - standing.passes + 0.5)
    return chance < FALSE_ALARMS / cases


def _drifted(results: Mapping[Key, CaseResult], standings: Mapping[Key, Standing]) -> str | None:
    """Only first trials count: the repeats were chosen because they had failed."""
    gating = {key: outcomes(results[key].trials) for key in standings if results[key].gates}
    firsts = [(tried[0], standings[key]) for key, tried in gating.items() if tried]
    now = sum(passed for passed, _ in firsts)
    if now == len(firsts):
        return None
    least = min(standing.trials for _, standing in firsts)
    then = round(sum(standing.rate for _, standing in firsts) * least)
    if fisher_less(now, len(firsts), then, len(firsts) * least) >= FALSE_DRIFT:
        return None
    return f"Only {now} of {len(firsts)} cases passed at the first try, against {then / least:.0f} in the baseline."


def decide(
    results: Mapping[Key, CaseResult],
    standings: Mapping[Key, Standing],
    settings: GateSettings,
    objectives: Sequence[Assessment],
) -> GateResult:
    """Also clears `gates` on each failed case that the settings tolerate."""
    untrusted = [key for key, result in results.items() if result.verdict == "fail" and not result.gates]
    red = [f"Objective missed: {o.objective} (it is {o.value:.4g})." for o in objectives if o.met is False]
    short = set()
    for eval_id, least in settings.thresholds.items():
        own = [outcomes([t for t in r.trials if t.gates]) for key, r in results.items() if key[0] == eval_id]
        rates = [sum(tried) / len(tried) for tried in own if tried]
        if rates and (rate := sum(rates) / len(rates)) < least - 1e-9:
            short.add(eval_id)
            red.append(f"{eval_id} passed {rate:.0%} of the time, under its threshold of {least:.0%}.")
    for key, result in results.items():
        if result.verdict == "fail" and result.gates:
            by_itself = not result.known if settings.no_new_failure else not settings.objectives
            result.gates = key[0] in short if key[0] in settings.thresholds else by_itself
    failed = [result for result in results.values() if result.verdict == "fail"]
    tally = f"{len(failed)} of {len(results)} cases failed"
    if gating := sum(result.gates for result in failed):
        tolerated = len(failed) - gating
        red.insert(0, f"{tally}; the gate tolerates {tolerated} of them." if tolerated else f"{tally}.")
    if not red and (settings.no_new_failure or not settings.objectives):
        held = {key: standing for key, standing in standings.items() if key[0] not in settings.thresholds}
        red += filter(None, [_drifted(results, held)])
    errors = sum(any(trial.verdict == "error" for trial in result.trials) for result in results.values())
    unscored = [f"{errors} of {len(results)} cases could not be scored."] * bool(errors)
    if red:
        return GateResult(1, red + unscored)
    doubts = [f"The value of {found.objective} is unknown." for found in objectives if found.met is None]
    doubts += unscored
    if untrusted:
        doubts.append(f"A judge that does not gate yet failed {len(untrusted)} cases.")
    if not results:
        doubts.append("Nothing was scored, since no case was run.")
    if doubts:
        return GateResult(3, doubts)
    return GateResult(0, [f"{tally}, which the gate's settings tolerate."] if failed else [])
