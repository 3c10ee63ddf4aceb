"""The error that users are meant to read."""


class InputError(Exception):
    """Wrong usage or bad input. The message names the place and the cause."""


def explain(error: ValueError) -> str:
    """One line for the first few faults, each with the path of its field."""
    from pydantic import ValidationError

    if not isinstance(error, ValidationError):
        return str(error)
    faults = []
    for fault in error.errors(include_url=False)[:4]:
        place = ".".join(str(part) for part in fault["loc"])
        cause = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            cause = "unknown field"
        elif fault["type"] != "value_error" and isinstance(fault["input"], str | int | float):
            cause += f" (got {str(fault['input'])[:60]!r})"
        faults.append(f"{place}: {cause}" if place else cause)
    return "; ".join(faults)
