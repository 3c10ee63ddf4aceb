from sqlmodel import select

from loop.store import search
from loop.store.browsing import Filter
from loop.store.tables import TraceRow
from tests.support.chats import call, log, user


def test_search_on_postgresql_uses_its_index(project, postgres):
    runs = [log(f"t{n}", user(f"Where is parcel {n:04}x? {'取消' * (n == 7)}")) for n in range(20)]
    project.run("import", project.write("t.jsonl", runs))
    store = project.workspace.store
    search.index(store)
    for query in ("parcel 0007", "取消"):
        wanted = select(TraceRow.trace_id).where(*Filter(text=query).conditions(store, []))
        assert store.all(wanted) == ["t7"]
        with store.engine.connect() as connection:
            connection.exec_driver_sql("SET enable_seqscan = off")  # or it would scan so few rows
            sent = wanted.compile(connection)
            plan = connection.exec_driver_sql(f"EXPLAIN {sent}", sent.params).scalars()
            assert "Index Scan on ix_trace_digest_stems" in " ".join(plan)


def test_a_command_is_found_after_a_line_break_and_as_a_list_of_words(project):
    commands = {"lines": "cd src\nwipe\tall", "words": ["wipe", "all"], "other": "wipe some"}
    runs = [log(name, user("Go"), call("sh", command=command)) for name, command in commands.items()]
    project.run("import", project.write("t.jsonl", runs))
    search.index(store := project.workspace.store)
    wanted = select(TraceRow.trace_id).where(*Filter(text='"wipe all"').conditions(store, []))
    assert set(store.all(wanted)) == {"lines", "words"}
