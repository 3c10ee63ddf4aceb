"""`regrade traces`."""

import typer

from loop.cli.output import Json, Label, emit, group, next_step, open_workspace, say, table

app = group("traces", "List the stored traces, or show one.")


@app.callback(invoke_without_command=True)
def list_(context: typer.Context, label: Label = None, as_json: Json = False) -> None:
    if context.invoked_subcommand:
        return None
    from loop.store import traces

    rows = traces.rows(open_workspace().store, label)
    if as_json:
        return emit(
            [
                {
                    **row.model_dump(mode="json", exclude={"number", "content_hash", "read_by_model"}),
                    "findings": [],
                }
                for row in rows
            ]
        )
    if not rows:
        say(f"No trace has the label {label!r}." if label else "No traces yet.")
        return next_step("`regrade import PATH`")
    table(
        ("Trace", "Label", "Outcome", "Steps", "Tool calls", "Failed"),
        (
            (r.trace_id, r.label, r.outcome, r.steps, r.tool_calls_requested, r.failed_tool_calls)
            for r in rows
        ),
    )
    return next_step("`regrade traces show ID` prints one, with the step numbers that notes refer to.")


@app.command()
def show(trace_id: str, as_json: Json = False) -> None:
    """Print a trace step by step."""
    from judges.values import show
    from loop.store import traces

    trace = traces.get(open_workspace().store, trace_id)
    if as_json:
        return emit({**trace.plain(), **trace.counts()})
    failed = {call.result_step for call in trace.transcript.calls if call.failed}
    for number, step in enumerate(trace.transcript.steps, 1):
        lines = [
            *step.text.splitlines(),
            *(f"{call.name} {show(call.arguments, 2000)}" for call in step.calls),
        ]
        say(f"{number:>3} {step.role + ' (failed)' * (number in failed)}")
        say("\n".join(f"    │ {line}" for line in lines))
    return next_step(f'`regrade notes add {trace_id} "what went wrong" --step N`')
