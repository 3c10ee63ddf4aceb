"""Full-text search over traces.

On SQLite it is an FTS5 index. On PostgreSQL, an index of how each word starts picks the traces whose words are then
scanned. Both catch up with the store when `index` is called.
"""

import re
import unicodedata
from collections.abc import Collection
from itertools import groupby
from typing import Any

from sqlalchemy import ARRAY, ColumnElement, Text, cast, column, delete, insert, table
from sqlmodel import Session, col, select

from judges.digests import digest
from judges.transcript import Step
from judges.values import leaves, parse_json
from loop.common.progress import Progress, silent
from loop.store import traces
from loop.store.engine import Store, among, insert_all, pages
from loop.store.tables import TraceRow
from loop.store.tables.review import TraceDigest
from loop.traces.model import Trace

BATCH = 200
MAX_TERMS = 20

_TEXT = table("trace_text", column("rowid"), column("words"), column("trace_text"))
STEM = 4
"""PostgreSQL keeps so many letters of each word in `stems`. A `tsvector` holds only 1 MB."""
# Chinese, Japanese, Korean and Thai: a word cannot be told by spaces, so each character is indexed as one,
# and a query is a phrase of them.
_UNSPACED = re.compile(
    "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f]+"
)


def _has_fts(store: Store) -> bool:
    return store.engine.dialect.name == "sqlite"


def _spaced(text: str) -> str:
    if text.isascii():
        return text
    return _UNSPACED.sub(lambda run: f" {' '.join(run[0])} ", unicodedata.normalize("NFKC", text))


def terms(query: str) -> list[str]:
    """The words of a query, and its phrases in quotes. A trace has to hold them all."""
    query = query.replace("\0", " ")
    found = (phrase or word for phrase, word in re.findall(r'["“]([^"”]+)["”]|([^\s"“”]+)', query))
    return [term for term in found if re.search(r"[^\W_]", term)][:MAX_TERMS]


def text_of(step: Step) -> str:
    """What is searched of a step. The agent's instructions are not: every trace would match them."""
    if step.role == "system":
        return ""
    text = step.text
    if "\\" in text and (data := parse_json(text)) is not None:  # JSON may spell any character as an escape
        text = _spelled_out(data)
    calls = (f"{call.name} {_spelled_out(call.arguments)}" for call in step.calls)
    return "\n".join(filter(None, [text, step.reasoning, *calls]))


def _spelled_out(data: Any) -> str:
    """A list's items stay next to each other, since they may be the words of a command."""
    fields = groupby(leaves(data), key=lambda leaf: leaf[0])
    words = (str(word) for path, own in fields for word in (path, *(value for _, value in own)))
    return " ".join(words).encode(errors="replace").decode()


def matching(store: Store, wanted: list[str]) -> ColumnElement[bool]:
    """A condition on `TraceRow`. The last word of each term may go on, so "refund" finds "refunded"."""
    if not _has_fts(store):
        folded = list(map(_folded, wanted))
        holds = [col(TraceDigest.words).contains(term) for term in folded]
        if stems := [stem for term in folded for stem in _stems(term.split())]:
            holds.append(column("stems").bool_op("@>")(cast(stems, ARRAY(Text))))
        return col(TraceRow.number).in_(select(TraceDigest.number).where(*holds))
    phrases = " ".join(f'"{_spaced(term).replace(chr(34), " ")}"*' for term in wanted)
    return col(TraceRow.number).in_(select(_TEXT.c.rowid).where(_TEXT.c.words.match(phrases)))


def _stems(words: list[str]) -> list[str]:
    """A short last word may go on, so its stem is unknown."""
    known = (word for word in words[-1:] if len(word) >= STEM or _UNSPACED.fullmatch(word))
    return [word[:STEM] for word in (*words[:-1], *known)]


def _folded(text: str) -> str:
    """As FTS5 reads it: words alone, each after one space, without case or accents."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", _spaced(text).casefold()))
    return " " + " ".join(re.findall(r"[^\W_]+", bare))


def unindexed(store: Store) -> list[tuple[int, str, str]]:
    """The number, id and hash of each trace that is new or has grown, the newest first."""
    query = (
        select(col(TraceRow.number), TraceRow.trace_id, TraceRow.content_hash)
        .outerjoin(TraceDigest)
        .where(col(TraceDigest.content_hash).is_distinct_from(TraceRow.content_hash))
    )
    return store.all(query.order_by(col(TraceRow.number).desc()))


def index(store: Store, progress: Progress = silent) -> None:
    waiting = unindexed(store)
    for start in range(0, len(waiting), BATCH):
        progress(f"Indexing for search: {start:,} of {len(waiting):,} traces")
        batch = waiting[start : start + BATCH]
        loaded = traces.by_id(store, (trace_id for _, trace_id, _ in batch))
        made = {
            (number, trace_id): _row(store, number, content, loaded[trace_id])
            for number, trace_id, content in batch
            if trace_id in loaded
        }
        with store.writing() as session:
            # One that was deleted meanwhile must not come back in the index.
            stored = among(session, select(TraceRow.number, TraceRow.trace_id), TraceRow.trace_id, loaded)
            rows = [made[key] for key in map(tuple, stored) if key in made]
            _remove(store, session, [row["number"] for row in rows])
            if _has_fts(store):
                texts = [{"rowid": row["number"], "words": row.pop("words")} for row in rows]
                insert_all(session, _TEXT, texts)
            insert_all(session, TraceDigest, rows)


def _row(store: Store, number: int, content_hash: str, trace: Trace) -> dict[str, Any]:
    transcript = trace.transcript
    shape = digest(ascii(sorted({(call.name, call.failed) for call in transcript.calls})).encode(), 12)
    text = "\n".join([trace.trace_id, *dict.fromkeys(map(text_of, transcript.steps))])
    row = {"number": number, "content_hash": content_hash, "shape": shape, "cost": transcript.usage.cost}
    return row | {"words": _spaced(text) if _has_fts(store) else _folded(text)}


def _remove(store: Store, session: Session, numbers: list[int]) -> None:
    session.connection().execute(delete(TraceDigest).where(col(TraceDigest.number).in_(numbers)))
    if _has_fts(store):
        session.connection().execute(delete(_TEXT).where(_TEXT.c.rowid.in_(numbers)))


def forget(store: Store, session: Session, trace_ids: Collection[str]) -> None:
    """Takes these traces' words out of the index. Call it before their rows are deleted, in the same transaction."""
    for page in pages(trace_ids):
        _remove(store, session, among(session, select(TraceRow.number), TraceRow.trace_id, page))
    if trace_ids and _has_fts(store):
        # A deletion only masks the words. They leave the file when the index is merged.
        session.connection().execute(insert(_TEXT).values(trace_text="optimize"))
