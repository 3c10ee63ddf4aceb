"""Gemini's contents, bare or as Google ADK's events hold them. Its calls and results are among the common blocks."""

from typing import Any

from loop.traces.formats.fields import dig, first, mapping, objects, word

_MEDIA = ("inlineData", "inline_data", "fileData", "file_data")
_SIGNATURES = ("thoughtSignature", "thought_signature")
_CODE = ("executableCode", "executable_code")
_CODE_RESULT = ("codeExecutionResult", "code_execution_result")


def recognises(message: dict[str, Any]) -> bool:
    if "role" not in message and word(message.get("author")):
        has_parts = "parts" in mapping(message.get("content"))
        return has_parts or "invocationId" in message or "invocation_id" in message
    if "parts" not in message:
        return False
    parts = objects(message["parts"])
    if not message.get("role"):  # which it allows for the user
        return bool(parts) and message.keys() <= {"role", "parts"}
    own = (*_MEDIA, *_SIGNATURES, *_CODE, *_CODE_RESULT)
    return any(first(part, *own) or part.get("thought") is False for part in parts)


def plain(message: dict[str, Any]) -> list[dict[str, Any]]:
    if "parts" not in message:
        error = first(message, "errorMessage", "error_message")
        if message.get("partial") or not objects(dig(message, "content.parts")):
            return [{"role": "system", "content": error}] if error else []  # a change of state, or a stream
        message = mapping(message["content"])
    return [{"role": message.get("role") or "user", "parts": list(map(_block, objects(message["parts"])))}]


def _block(part: dict[str, Any]) -> dict[str, Any]:
    if media := mapping(first(part, *_MEDIA)):
        return {"text": f"[{word(first(media, 'mimeType', 'mime_type')) or 'file'}]"}
    if code := first(part, *_CODE):
        return {"functionCall": {"name": "code_execution", "args": code}}
    if result := mapping(first(part, *_CODE_RESULT)):
        failed = result.get("outcome") not in (None, "OUTCOME_OK")
        response = {"name": "code_execution", "output": result.get("output"), "is_error": failed}
        return {"functionResponse": response}
    kept = {key: value for key, value in part.items() if key not in _SIGNATURES and value is not False}
    return kept or {"text": ""}
