"""JSON Schema validation that never fetches a `$ref` and never backtracks on a pattern."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any

from pydantic import AfterValidator

from judges.checks.base import Undecidable, compiled


@cache
def _validator_class() -> Any:
    import jsonschema

    def pattern(validator: Any, regex: str, instance: Any, schema: Any) -> Iterator[Exception]:
        if isinstance(instance, str) and not compiled(regex).search(instance):
            yield jsonschema.ValidationError(f"{instance!r} does not match {regex!r}")

    extend: Any = jsonschema.validators.extend
    return extend(jsonschema.Draft202012Validator, {"pattern": pattern})


def _valid_schema(schema: dict[str, Any]) -> dict[str, Any]:
    from jsonschema import SchemaError

    try:
        _validator_class().check_schema(schema)
    except SchemaError as error:
        raise ValueError(f"not a JSON Schema: {error.message}") from None
    return schema


Schema = Annotated[dict[str, Any], AfterValidator(_valid_schema)]


def schema_fault(value: Any, schema: dict[str, Any]) -> str | None:
    """The most telling way in which the value breaks the schema."""
    from jsonschema.exceptions import best_match
    from referencing import Registry

    # Left in place, `$schema` would switch a `$ref` to the root back to the stock validator.
    schema = {key: part for key, part in schema.items() if key != "$schema"}
    try:
        fault = best_match(_validator_class()(schema, registry=Registry()).iter_errors(value))
    except Exception as error:  # a tool's declared schema comes from the trace and may be anything
        raise Undecidable(f"the schema cannot be applied: {str(error)[:200]}") from None
    if fault is None:
        return None
    place = ".".join(map(str, fault.absolute_path))
    return f"{place}: {fault.message[:200]}" if place else str(fault.message[:200])
