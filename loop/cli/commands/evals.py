"""`regrade evals`: the review queue in a terminal."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from judges.errors import InputError
from loop.cli.options import HeldBack, Json, MaxCost, Reason, Suite
from loop.cli.output import (
    agreed,
    by_default,
    done,
    emit,
    group,
    next_step,
    open_workspace,
    say,
    spending_line,
    table,
    warn,
    working,
)
from loop.common.plurals import plural

if TYPE_CHECKING:
    from loop.proof.catalog import Entry
    from loop.workspace import Workspace

app = group("evals", "Review drafts without a browser.")


@by_default(app)
@app.command("list")
def list_(as_json: Json = False) -> None:
    """List the drafts and the approved evals."""
    from loop.proof.catalog import entries
    from loop.views.evals import listed, status_of

    found = entries(open_workspace())
    if as_json:
        return emit([listed(entry) for entry in found])
    if not found:
        return done("No evals yet.", "import traces and notes, then `regrade analyze`.")
    rows = []
    for entry in found:
        spec, proven = entry.spec, "yes" if entry.proof.proven else "no"
        rows.append(
            (entry.eval_id, status_of(entry), spec.scoring_method, proven, len(spec.sources), spec.name)
        )
    table(("Eval", "Status", "Method", "Proven", "Notes", "Title"), rows)
    return next_step("`regrade evals show ID`, then `approve ID` or `reject ID --reason WHY`.")


def _proof_lines(entry: "Entry") -> list[str]:
    return [*entry.proof.faults, *entry.proof.remarks, *entry.proof.summary()]


@app.command()
def show(
    eval_id: str,
    yaml: Annotated[bool, typer.Option("--yaml", help="Print the eval as its file would be.")] = False,
    held_back: HeldBack = False,
    as_json: Json = False,
) -> None:
    """Show an eval with its notes, proof and history."""
    from judges.checks import parse_check
    from loop.proof import catalog
    from loop.review import tools
    from loop.store import evals
    from loop.views import matches
    from loop.views.evals import as_yaml, history, listed, point_words, status_of
    from loop.views.tools import in_words

    workspace = open_workspace()
    entry = catalog.entry(workspace, eval_id)
    if as_json:
        made = evals.decisions(workspace.store, eval_id)
        decided = [d.model_dump(mode="json", include={"action", "who", "at", "reason"}) for d in made]
        grounds = [row.model_dump(include={"point", "standing", "points"}) for row in matches.grounds(entry)]
        more = {"runners_up": entry.row.runners_up, "grounds": grounds, "decisions": decided}
        return emit({**(entry.spec if held_back else entry.spec.shown()).plain(), **listed(entry), **more})
    if yaml:
        return say(as_yaml(entry).rstrip())
    words = point_words(entry)
    say(entry.spec.name)
    say(f"{eval_id}: {status_of(entry)}, {entry.spec.scoring_method}, drafted by {entry.row.drafted_by}")
    hits = [
        f"{hit.trace_id}, step {hit.step}{f' (labelled {hit.label})' if hit.label else ''}: {hit.reason}"
        for hit in entry.proof.hits[:10]
    ]
    coming = in_words(tools.coming_with(entry))
    sections = {
        "Rule": entry.spec.sentences(),
        "Notes": [
            f"{s.feedback_id} on {s.trace_id}{f', step {s.step}' * bool(s.step)}: {words.get(key, '')}"
            for s, key in zip(entry.spec.sources, entry.row.point_keys, strict=True)
        ],
        "Proven" if entry.proof.proven else "Not proven": _proof_lines(entry),
        "Unnoted runs that it fails (`regrade evals label ID TRACE pass` marks a false alarm)": hits,
        "Tools, which approving it adds to the suite's profile (`regrade tools`)": coming,
        "Why the notes were taken to mean this": [
            "\n".join([f"“{words.get(row.point, row.point)}”", *matches.in_words(row)])
            for row in matches.grounds(entry)[:3]
        ],
        "Questions (`regrade questions yes ID` or `no ID`)": [
            f"{asked.point}, “{asked.note.summary}”: {asked.text}"
            for asked in matches.questions(workspace, entry.row.feedback_ids)
        ],
        "Runners-up": [parse_check(check).sentence() for check in entry.row.runners_up],
        "History, in UTC": [f"{at} {what}" for at, what in history(entry)],
    }
    for heading, lines in sections.items():
        if lines:
            say("\n  ".join([f"\n{heading}", *(line.replace("\n", "\n    ") for line in lines)]))
    decide = f"`regrade evals approve {eval_id}`, `edit` or `reject`."
    return next_step(decide if entry.status == "draft" else "`regrade check`")


@app.command()
def edit(
    eval_id: str,
    file: Annotated[Path | None, typer.Option(help="Take the corrected YAML from this file.")] = None,
    set_: Annotated[
        list[str] | None, typer.Option("--set", metavar="FIELD=VALUE", help="Replace one top-level field.")
    ] = None,
) -> None:
    """Correct an eval, in your editor by default, and prove it again."""
    from judges.yaml_comments import comments
    from judges.yaml_files import parse_yaml, read_yaml
    from loop.proof import catalog
    from loop.review import decisions
    from loop.review.recheck import case_changes
    from loop.suite.spec import PROSE

    workspace = open_workspace()
    entry = catalog.entry(workspace, eval_id)
    fields, typed = {}, None
    if file or not set_:
        source = file or _in_editor(workspace, entry)
        fields = decisions.all_fields(entry, read_yaml(source), str(file or eval_id))
        typed = comments(source.read_bytes())
    for name, equals, value in (pair.partition("=") for pair in set_ or ()):
        if not equals:
            raise InputError(f"--set takes FIELD=VALUE, not {name!r}")
        fields[name] = value if name in PROSE else parse_yaml(value, f"--set {name}")
    spec = decisions.revised(workspace, entry, fields)
    entry = decisions.edit(workspace, entry, spec, workspace.reviewer, comments=typed)
    entry = decisions.complete_proof(workspace, entry)
    say("\n  ".join([f"Saved. {'Proven' if entry.proof.proven else 'Not proven'}:", *_proof_lines(entry)]))
    if changes := case_changes(spec, entry.spec):
        say(changes)
    next_step(f"`regrade evals approve {eval_id}`")


def _in_editor(workspace: "Workspace", entry: "Entry") -> Path:
    import os
    import shlex
    import subprocess

    from loop.views.evals import as_yaml

    if not sys.stdin.isatty():
        raise InputError("there is no terminal for an editor; give --file or --set")
    path = workspace.private / f"{entry.eval_id}.yaml"
    path.write_text(as_yaml(entry), encoding="utf-8")
    subprocess.run(
        [*shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"), path], check=False
    )
    return path  # it stays, so that a rejected edit can be mended and passed to --file


def _reason_for(entry: "Entry") -> str:
    """For an unproven eval with no --reason. A script may approve those that often cannot be proven."""
    from loop.store.tables.evals import BY_PERSON

    if sys.stdin.isatty():
        return str(typer.prompt("Why approve it without proof?", err=True))
    excused = entry.spec.uses_judge or entry.row.drafted_by == BY_PERSON or entry.status == "approved"
    return "Approved from a script, with no proof." if excused else ""


def _emit_evals(workspace: "Workspace", eval_ids: list[str]) -> None:
    from loop.proof.catalog import named
    from loop.views.evals import listed

    emit([listed(entry) for entry in named(workspace, eval_ids)])


@app.command()
def approve(
    eval_ids: list[str],
    reason: Reason = "",
    suite: Suite = None,
    gate: Annotated[
        bool | None, typer.Option(help="Whether a judge that has not met the bar may fail the gate.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write evals into a suite."""
    from loop.proof.catalog import named
    from loop.review import decisions, tools
    from loop.views.tools import in_words

    workspace = open_workspace()
    entries, reasons = named(workspace, eval_ids), dict.fromkeys(eval_ids, reason)
    for entry in entries:  # all are asked about before any is approved
        if not entry.proof.proven:
            warn(f"{entry.eval_id} is not proven. {' '.join(entry.proof.faults[:1])}")
            reasons[entry.eval_id] = reason.strip() or _reason_for(entry)
        decisions.check_reason(entry, reasons[entry.eval_id], " with --reason")
    for entry in entries:
        gates = gate
        untrusted = entry.spec.uses_judge and not entry.spec.judge_gates(workspace.settings.judge_model)
        if untrusted and gate is None:
            unmet = f"The judge of {entry.eval_id} has not met the bar."
            gates = bool(agreed(f"{unmet} Should its failures fail the gate anyway?"))
            if not gates:
                warn(
                    f"{entry.eval_id}: its judge's failures make a check inconclusive until it is "
                    "calibrated, or approved with --gate."
                )
        profile = tools.for_eval(workspace, decisions.destination(workspace, entry, suite))
        path = decisions.approve(workspace, entry, workspace.reviewer, reasons[entry.eval_id], suite, gates)
        if not as_json:
            say(f"Approved {path.relative_to(workspace.root)}")
        if not as_json and entry.status == "draft" and profile.new.tools:
            heading = f"With it, the profile of these tools, in {profile.path.relative_to(workspace.root)}:"
            say("\n  ".join([heading, *in_words(profile.new)]))
    _emit_evals(workspace, eval_ids) if as_json else next_step("commit suites/, and run `regrade check`.")


@app.command()
def reject(eval_ids: list[str], reason: Reason = "", as_json: Json = False) -> None:
    """Turn drafts down for good, discard edits that wait, or take approved evals out of their suite."""
    from loop.proof.catalog import named
    from loop.review import decisions

    workspace = open_workspace()
    for entry in named(workspace, eval_ids):
        outcome = decisions.reject(workspace, entry, workspace.reviewer, reason)
        if not as_json:
            say(outcome)
    _emit_evals(workspace, eval_ids) if as_json else next_step("`regrade evals list`")


@app.command()
def label(eval_id: str, trace_id: str, verdict: Literal["pass", "fail"], reason: Reason = "") -> None:
    """Give your own verdict on a trace: fail is the same mistake, pass a false alarm."""
    from loop.proof import catalog
    from loop.review import decisions, labels

    workspace = open_workspace()
    entry = catalog.entry(workspace, eval_id)
    labelled = labels.label(workspace, entry, trace_id, verdict, workspace.reviewer, reason)
    say(labelled.outcome)
    if entry.spec.uses_judge:  # its labels come by the dozen, and `calibrate` has it read them all at once
        return next_step(f"`regrade evals calibrate {eval_id}`")
    decisions.complete_proof(workspace, labelled.entry)
    return next_step(f"`regrade evals show {eval_id}`")


@app.command()
def unlabel(eval_id: str, trace_id: str) -> None:
    """Take back the label of a trace."""
    from loop.proof import catalog
    from loop.review import labels

    workspace = open_workspace()
    say(labels.take_back(workspace, catalog.entry(workspace, eval_id), trace_id, workspace.reviewer).outcome)
    next_step(f"`regrade evals show {eval_id}`")


@app.command()
def settle(
    eval_id: str,
    question: Annotated[str, typer.Argument(help="The question's id, as the error gives it.")],
    answer: Literal["yes", "no"],
    reason: Reason = "",
) -> None:
    """Say what a sentence means where code cannot tell. The answer is kept in the eval's file."""
    from loop.proof import catalog
    from loop.review import settling

    workspace = open_workspace()
    settling.settle(catalog.entry(workspace, eval_id), question, answer == "yes", workspace.reviewer, reason)
    say(f"Settled. {eval_id} takes that as {answer} wherever the sentence recurs.")
    next_step("commit suites/, and score again.")


@app.command()
def calibrate(
    eval_id: str,
    teach: Annotated[
        bool, typer.Option("--teach", help="Make the disagreements examples for the judge.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what it would cost.")] = False,
    max_cost: MaxCost = None,
    as_json: Json = False,
) -> None:
    """Measure a judge against your labels, and keep its rates in the eval."""
    from loop.proof import catalog
    from loop.review import calibration

    workspace = open_workspace(max_cost)
    entry, model = catalog.entry(workspace, eval_id), workspace.model(dry_run)
    with working("Calibrating") as progress:
        found = calibration.calibrate(entry, model, workspace.reviewer, progress, teach)
    assert model
    if dry_run:
        return emit(model.spending()) if as_json else say(spending_line(model.spending()))
    taught, meets_bar = found.taught, found.rates.meets_bar
    rows = [(own.trace_id, own.verdict, result.verdict, result.reason) for own, result in found.disagreements]
    if as_json:
        listed = [dict(zip(("trace_id", "label", "verdict", "reason"), row, strict=True)) for row in rows]
        return emit(found.rates.plain() | {"meets_bar": meets_bar, "disagreements": listed, "taught": taught})
    if rows:
        table(("Trace", "Label", "Judge", "Its reason"), rows)
    say(found.summary())
    say(spending_line(model.spending()))
    if taught:
        added = plural(taught, "example")
        return next_step(f"{added} added: approve the eval again, label new runs, and calibrate.")
    advice = "label more runs, edit the rubric, or calibrate with --teach."
    return next_step("commit suites/." if meets_bar else advice)
