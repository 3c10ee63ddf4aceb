"""`regrade findings`."""

from typing import Annotated, Literal

import typer

from loop.cli.options import Json, Reason
from loop.cli.output import by_default, done, emit, group, next_step, open_workspace, say, table
from loop.common.plurals import plural

app = group("findings", "Count the failures that were found, or rule on one.")


@by_default(app)
def list_(as_json: Json = False) -> None:
    from loop.views.findings import counts

    found = counts(open_workspace()).most_common()
    if as_json:
        return emit([{"type": type_, "blame": blame, "count": count} for (type_, blame), count in found])
    if not found:
        return done("No findings.", "`regrade traces` lists what is stored.")
    table(("Finding", "Blame", "Count"), ((*key, f"{count:,}") for key, count in found))
    return next_step("`regrade traces --finding TYPE` lists their runs, and `regrade analyze` groups them.")


@app.command()
def overrule(
    finding_id: str,
    reason: Reason = "",
    blame: Annotated[
        str | None, typer.Option(help="Keep the failure, and move the fault to this blame.")
    ] = None,
) -> None:
    """Say that a finding is wrong. The ruling also holds for findings like it, now and later."""
    _rule(finding_id, "overruled", reason, blame)


@app.command()
def confirm(finding_id: str, reason: Reason = "") -> None:
    """Say that a finding is right. This also undoes overruling it."""
    _rule(finding_id, "confirmed", reason, None)


def _rule(finding_id: str, status: Literal["confirmed", "overruled"], reason: str, blame: str | None) -> None:
    from loop.review.findings import rule

    workspace = open_workspace()
    others = rule(workspace, finding_id, status, workspace.reviewer, reason, blame)
    verb = f"Blamed {blame} for" if blame else status.capitalize()
    say(f"{verb} {finding_id}" + (f" and {plural(others, 'finding')} like it." if others else "."))
    next_step("`regrade analyze` brings the themes and drafts in line.")


@app.command()
def samples(as_json: Json = False) -> None:
    """List this workspace's control samples: the findings that people have ruled on."""
    from loop.store.findings import control_samples

    rows = control_samples(open_workspace().store)
    if as_json:
        return emit([row.model_dump(mode="json", exclude={"likeness", "number"}) for row in rows])
    heads = ("Finding", "Trace", "Type", "Ruling", "Blame", "By", "Reason")
    cells = ((r.finding_id, r.trace_id, r.type, r.status, r.blame, r.who, r.reason) for r in rows)
    table(heads, cells) if rows else say("No one has ruled on a finding yet.")
    return next_step("`regrade findings overrule ID -m REASON`, or `confirm ID`.")
