"""`regrade traces`."""

from collections import Counter
from typing import Annotated, Any

import typer

from loop.cli.options import Json, Label
from loop.cli.output import by_default, emit, group, next_step, open_workspace, say, table
from loop.common.plurals import plural

app = group("traces", "List the stored traces, or show one.")

OPENING = 60
"""Characters of a question that fit a listing's line."""
_MARKS = {True: "yes", False: "no", None: "?"}


@by_default(app)
def list_(
    label: Label = None,
    finding: Annotated[
        str | None, typer.Option(help="Only the traces with a finding of this type or blame, or `any`.")
    ] = None,
    as_json: Json = False,
) -> None:
    from judges.errors import InputError
    from loop.store import traces
    from loop.traces.blame import IN_FINDINGS
    from loop.traces.findings import TYPES
    from loop.views.traces import plain_rows

    if finding not in (None, *(choices := ("any", *TYPES, *IN_FINDINGS))):
        raise InputError(f"--finding takes one of {', '.join(choices)}, not {finding!r}")
    workspace = open_workspace()
    rows = plain_rows(workspace, traces.rows(workspace.store, label))
    if finding:
        rows = [r for r in rows if any(finding in ("any", f["type"], f["blame"]) for f in r["findings"])]
    if as_json:
        return emit(rows)
    if not rows:
        wanted = [f"the label {label!r}"] * bool(label) + [f"a finding of {finding!r}"] * bool(finding)
        say(f"No trace has {' and '.join(wanted)}." if wanted else "No traces yet.")
        return next_step("`regrade import PATH`")

    def types(row: dict[str, Any]) -> str:
        counts = Counter(found["type"] for found in row["findings"])
        return ", ".join(name + f" ×{count}" * (count > 1) for name, count in counts.items())

    def opening(question: str) -> str:
        return question if len(question) <= OPENING else f"{question[: OPENING - 1]}…"

    columns = ("trace_id", "label", "outcome", "steps", "tool_calls_requested", "failed_tool_calls")
    heads = ("Trace", "Label", "Outcome", "Steps", "Tool calls", "Failed", "Findings", "File", "Question")
    table(heads, ((*map(r.get, columns), types(r), r["source_file"], opening(r["question"])) for r in rows))
    return next_step("`regrade traces show ID` prints one, with the step numbers that notes refer to.")


@app.command()
def show(trace_id: str, as_json: Json = False) -> None:
    """Print a trace step by step, with its findings and a summary."""
    from judges.values import show
    from loop.store import traces
    from loop.views.findings import of_traces
    from loop.views.traces import plain_trace

    workspace = open_workspace()
    trace = traces.get(workspace.store, trace_id)
    document = plain_trace(workspace, trace)
    if as_json:
        return emit(document)
    transcript, calls, totals = trace.transcript, document["calls"], document["summary"]
    found = of_traces(workspace, [trace_id], overruled=True)[trace_id]
    failed = {call.result_step for call in transcript.calls if call.failed}
    if document["source_file"]:
        say(f"From {document['source_file']}\n")
    for number, step in enumerate(transcript.steps, 1):
        lines = step.text.splitlines() + [f"{call.name} {show(call.arguments, 2000)}" for call in step.calls]
        marks = [f"! {v.finding.type}" for v in found if v.finding.step == number and v.status != "overruled"]
        say("  ".join([f"{number:>3} {step.role}{' (failed)' * (number in failed)}", *marks]))
        say("\n".join(f"    │ {line}" for line in lines))
        if step.documents is not None:
            say(f"    retrieved {plural(len(step.documents), 'document')}")
        for place, passage in enumerate(step.documents or (), 1):
            say(f"    [{place}] {' '.join((passage.id or '').split())}".rstrip())
            say("\n".join(f"    ┆ {line}" for line in passage.text.splitlines()))
    if calls:
        names = ("requested", "received", "executed", "succeeded", "handled")
        say()
        cells = ((call["step"], call["tool"], *(_MARKS[call[name]] for name in names)) for call in calls)
        table(("Step", "Tool", *map(str.capitalize, names)), cells)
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
