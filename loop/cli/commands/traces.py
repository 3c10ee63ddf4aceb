"""`regrade traces`."""

from collections import Counter
from typing import Annotated, Any

import typer

from loop.cli.output import Json, Label, emit, group, next_step, open_workspace, say, table

app = group("traces", "List the stored traces, or show one.")

_MARKS = {True: "yes", False: "no", None: "?"}


@app.callback(invoke_without_command=True)
def list_(
    context: typer.Context,
    label: Label = None,
    finding: Annotated[
        str | None, typer.Option(help="Only the traces with a finding of this type or blame, or `any`.")
    ] = None,
    as_json: Json = False,
) -> None:
    if context.invoked_subcommand:
        return None
    from judges.errors import InputError
    from loop.review.findings import of_traces
    from loop.store import traces
    from loop.traces.findings import BLAMES, TYPES

    if finding not in (None, "any", *TYPES, *BLAMES):
        raise InputError(f"--finding takes one of {', '.join(('any', *TYPES, *BLAMES))}, not {finding!r}")
    workspace = open_workspace()
    rows = traces.rows(workspace.store, label)
    found = of_traces(workspace, (row.trace_id for row in rows))
    if finding:
        rows = [
            row
            for row in rows
            if any(finding in ("any", view.finding.type, view.finding.blame) for view in found[row.trace_id])
        ]
    if as_json:
        return emit(
            [
                {
                    **row.model_dump(mode="json", exclude={"number", "content_hash", "read_by_model"}),
                    "findings": [view.plain() for view in found[row.trace_id]],
                }
                for row in rows
            ]
        )
    if not rows:
        wanted = [f"the label {label!r}"] * bool(label) + [f"a finding of {finding!r}"] * bool(finding)
        say(f"No trace has {' and '.join(wanted)}." if wanted else "No traces yet.")
        return next_step("`regrade import PATH`")

    def types(trace_id: str) -> str:
        counts = Counter(view.finding.type for view in found[trace_id])
        return ", ".join(name + f" ×{count}" * (count > 1) for name, count in counts.items())

    table(
        ("Trace", "Label", "Outcome", "Steps", "Tool calls", "Failed", "Findings"),
        (
            (
                r.trace_id,
                r.label,
                r.outcome,
                r.steps,
                r.tool_calls_requested,
                r.failed_tool_calls,
                types(r.trace_id),
            )
            for r in rows
        ),
    )
    return next_step("`regrade traces show ID` prints one, with the step numbers that notes refer to.")


@app.command()
def show(trace_id: str, as_json: Json = False) -> None:
    """Print a trace step by step, with its findings and a summary."""
    from dataclasses import asdict

    from judges.values import show
    from loop.review.findings import of_traces
    from loop.store import traces
    from loop.traces.findings import stages
    from loop.traces.findings.summary import summary

    workspace = open_workspace()
    trace = traces.get(workspace.store, trace_id)
    transcript, totals = trace.transcript, summary(trace)
    found = of_traces(workspace, [trace.trace_id], overruled=not as_json)[trace.trace_id]
    calls: list[dict[str, Any]] = [
        {"step": call.step, "tool": call.name, "result_step": call.result_step, **asdict(reached)}
        for call, reached in zip(transcript.calls, stages(transcript), strict=True)
    ]
    if as_json:
        extra = {"calls": calls, "findings": [view.plain() for view in found], "summary": totals}
        return emit({**trace.plain(), **trace.counts(), **extra})
    failed = {call.result_step for call in transcript.calls if call.failed}
    marks: dict[int | None, list[str]] = {}
    for view in found:
        if view.status != "overruled":
            marks.setdefault(view.finding.step, []).append(f"  ! {view.finding.type}")
    for number, step in enumerate(transcript.steps, 1):
        lines = [
            *step.text.splitlines(),
            *(f"{call.name} {show(call.arguments, 2000)}" for call in step.calls),
        ]
        say(f"{number:>3} {step.role + ' (failed)' * (number in failed)}{''.join(marks.get(number, ()))}")
        say("\n".join(f"    │ {line}" for line in lines))
    if calls:
        names = ("requested", "received", "executed", "succeeded", "handled")
        say()
        table(
            ("Step", "Tool", *map(str.capitalize, names)),
            ((call["step"], call["tool"], *(_MARKS[call[name]] for name in names)) for call in calls),
        )
    say("\nFindings" if found else "\nNo findings.")
    for view in found:
        one, where = view.finding, f" at step {view.finding.step}" if view.finding.step else ""
        say(f"  {view.finding_id}  {one.type}{where}: {one.blame}")
        say(f"    {' '.join(one.evidence.split())}")
        say(f"    tag {one.tag}, layer {one.layer}, confidence {one.confidence:g}, by {view.source}")
        if ruling := view.ruling:
            like = "" if ruling.finding_id == view.finding_id else f" (like {ruling.finding_id})"
            say(f"    {view.status} by {ruling.who}{like}: {' '.join(ruling.reason.split())}".rstrip(": "))
    say("\nSummary")
    for name, value in totals.items():
        say(f"  {name.replace('_', ' '):<22}{'unknown' if value is None else f'{value:,.10g}'}")
    overrule = ', or `regrade findings overrule ID -m "why"`' if found else ""
    return next_step(f'`regrade notes add {trace_id} "what went wrong" --step N`{overrule}')
