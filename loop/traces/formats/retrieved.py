"""The passages that a retriever's span returned, in each framework's shape."""

import re
from typing import Any

from loop.traces.formats.fields import as_text, first, mapping, parsed, word

_HOLDERS = (
    *("documents", "docs", "nodes", "chunks", "passages"),
    *("contexts", "context", "results", "matches", "hits"),
)
_INNER = ("node", "document", "kwargs", "payload", "entity", "_source")
_TEXT = (
    *("page_content", "pageContent", "content", "text", "chunk_text"),
    *("document", "passage", "snippet", "body"),
)
_IDS = ("id", "id_", "node_id", "_id", "chunk_id", "doc_id", "document_id")
_SOURCES = ("doc_uri", "source", "url", "uri")
_BY_CLASS = re.compile(r"Retriever(?:\.\w+)?$")
_NAMES = {"retriever", "retrieval", "retrieve", "vector_db_retrieve"}
_RERANKERS = {"reranker", "rerank"}


def retrieval(stated: str, name: str, returned: Any) -> dict[str, Any]:
    """The fields of a span of this stated type, if it retrieves. Older tracers tell only by the class's name."""
    stated = stated.lower()
    if stated not in _NAMES and stated not in _RERANKERS and not _BY_CLASS.search(name):
        return {}
    return {"search": "rerank" if stated in _RERANKERS else "retrieve", "documents": documents_in(returned)}


def documents_in(returned: Any) -> list[dict[str, str]] | None:
    """None if the value is not understood, and empty if it says that nothing was found."""
    value = parsed(returned)
    if isinstance(value, dict):
        texts = _batch_of_one(value.get("documents"))
        if isinstance(texts, list) and "ids" in value:  # Chroma's columns
            ids = _batch_of_one(value["ids"]) or ()
            return documents_in([{"id": id_, "text": text} for id_, text in zip(ids, texts, strict=False)])
        key = next((key for key in _HOLDERS if isinstance(value.get(key), list)), None)
        if key or len(value) == 1:
            return documents_in(value[key] if key else next(iter(value.values())))
        value = [value] if first(value, *_TEXT) else None
    if isinstance(value, str):  # the passages, already joined for the prompt
        value = [value] if value else None
    if not isinstance(value, list):
        return None
    found = [_document(item) for item in value]
    return [document for document in found if document] if any(found) or not value else None


def _batch_of_one(value: Any) -> Any:
    return value[0] if isinstance(value, list) and len(value) == 1 and isinstance(value[0], list) else value


def _document(item: Any) -> dict[str, str] | None:
    item = parsed(item)
    if isinstance(item, list) and item:  # a passage with its score
        return _document(item[0])
    if isinstance(item, str):
        return None if item.startswith(("<NodeWithScore", "__REDACTED__")) else {"text": item}
    if not isinstance(item, dict):
        return None
    fields = {**item, **next(filter(None, (mapping(item.get(key)) for key in _INNER)), {})}
    metadata = mapping(fields.get("metadata"))
    text = next(filter(None, (word(holder.get(key)) for holder in (fields, metadata) for key in _TEXT)), "")
    names = (holder.get(key) for keys in (_IDS, _SOURCES) for holder in (fields, metadata) for key in keys)
    id_ = next((str(name) for name in names if isinstance(name, str | int) and name != ""), None)
    if not text and fields.keys() - {*_IDS, *_INNER, *_TEXT, "score", "distance", "metadata"}:
        text = as_text(item)  # a record, such as a product, whose fields are the passage
    text = "" if text == "__REDACTED__" else text
    return {"text": text, **({"id": id_} if id_ else {})} if text or id_ else None
