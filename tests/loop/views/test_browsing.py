"""Search, filters, the review order and the overview's figures."""

from datetime import date

import pytest
from sqlalchemy import text

from loop.review import notes
from loop.store import search, traces
from loop.store.browsing import OUTCOMES, Filter
from loop.store.marks import add_time, time_spent
from loop.traces.model import Span, Trace
from loop.views import themes
from loop.views.notes import on_trace
from loop.views.overview import overview, periods
from loop.views.timeline import timeline
from loop.views.traces import Walk, listing, with_failures
from tests.support.chats import call, log, say, transcript, user


@pytest.fixture
def store(project):
    logs = [
        log(
            "zh",
            user("我想取消订阅INV-7，谢谢"),
            say("已经取消。"),
            reward=1,
            started_at="2026-03-02T10:00:00Z",
        ),
        log(
            "en",
            user("Was the café out of stock?"),
            say("Refunded 50%"),
            reward=0,
            started_at="2026-03-04T23:59:00Z",
        ),
        log("tool", user("stock out"), call("get_invoice", '{"name": "\\u53d1\\u7968"}', invoice_id="INV-8")),
    ]
    project.run("import", project.write("t.jsonl", logs))
    workspace = project.workspace
    search.index(workspace.store)
    return workspace


def found(workspace, order="oldest", **wanted):
    rows, total = listing(workspace, Walk(Filter(**wanted), order))
    assert total >= len(rows)
    return [one.row.trace_id for one in rows]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("取消", ["zh"]),
        ("订", ["zh"]),
        ("消取", []),
        ("取消 inv-7", ["zh"]),
        ("ＩＮＶ-8", ["tool"]),
        ("发票", ["tool"]),
        ("CAFE refund", ["en"]),
        ("out stock", ["en", "tool"]),
        ('"out of stock"', ["en"]),
        ("get_invoice", ["tool"]),
        ('stock" OR NEAR( \x00x *', []),
        ("50%", ["en"]),
        ("5%0", []),
        ("s_ock", []),
        ("assistant", []),
        ("?!", ["zh", "en", "tool"]),
    ],
)
def test_search_finds_words_phrases_and_chinese(store, query, expected):
    assert found(store, text=query) == expected


def test_the_index_takes_only_what_is_new_or_has_grown(project, store):
    assert search.unindexed(store.store) == []
    grown = log("zh", user("我想取消订阅INV-7，谢谢"), say("已经取消。"), user("再见"), reward=1)
    project.run("import", project.write("more.jsonl", [grown, log("new", user("再见"))]))
    assert {trace_id for _, trace_id, _ in search.unindexed(store.store)} == {"zh", "new"}
    search.index(store.store)
    assert sorted(found(store, text="再见")) == ["new", "zh"]


def test_a_forgotten_traces_words_leave_the_index(sqlite, store):
    def held():
        with store.store.reading() as session:
            return b"".join(session.connection().execute(text("SELECT block FROM trace_text_data")).scalars())

    assert b"efunded" in held()
    with store.store.writing() as session:
        search.forget(store.store, session, ["en"])
    assert found(store, text="refunded") == []
    assert b"efunded" not in held()


def test_a_match_leads_to_its_step_and_notes_are_searched_too(store):
    [one], _ = listing(store, Walk(Filter("refunded")))
    assert (one.step, one.excerpts) == (2, ["Refunded 50%"])
    notes.add(store, {"trace_id": "zh", "summary": "Too curt", "reasoning": "partly flawed"}, "ann")
    assert found(store, text="curt") == ["zh"]
    assert on_trace(store, "zh")[0].extra == {"reasoning": "partly flawed"}
    [one], _ = listing(store, Walk(Filter("curt 已经")))
    assert one.excerpts == ["Note: Too curt", "已经取消。"]
    assert listing(store, Walk(Filter("CAFE")))[0][0].step == 1
    notes.settle(store, [on_trace(store, "zh")[0].feedback_id], "dismissed", "ann")
    assert found(store, text="curt") == []


def test_filters_by_outcome_and_whole_days(store):
    assert [found(store, outcome=name) for name in OUTCOMES] == [["zh"], ["en"], ["tool"]]
    assert found(store, since=date(2026, 3, 3), until=date(2026, 3, 4)) == ["en"]
    assert found(store, label="other") == []


def test_filters_by_finding_and_theme(billing):
    workspace = billing.workspace
    assert overview(workspace).total.flagged == 4
    assert found(workspace, finding="hallucinated_success") == ["run-14", "run-18", "run-20"]
    assert "run-14" not in found(workspace, finding="hallucinated_success", blame="tool_error")
    refunds = next(view for view in themes.themes(workspace) if "run-03" in view.trace_ids)
    assert found(workspace, theme=refunds.theme.theme_id) == ["run-03", "run-07"]


def test_review_next_mixes_findings_novelty_and_chance_and_puts_the_reviewed_last(project):
    usual = [log(f"usual-{n}", user(f"hi {n}"), call("look"), say("Here.")) for n in range(60)]
    odd = log("odd", user("hi"), call("wipe"), say("Here."))
    broken = log("broken", user("hi"), call("look", "Error: timed out"), say("Sorry, it failed."))
    project.run("import", project.write("t.jsonl", [*usual[:30], odd, broken, *usual[30:]]))
    workspace = project.workspace
    search.index(workspace.store)

    def order():
        return [
            (o.row.trace_id, o.why) for page in (1, 2, 3) for o in listing(workspace, Walk(Filter()), page)[0]
        ]

    listed = order()
    assert listed[0] == ("broken", "finding")
    assert ("odd", "unusual") in listed[:4]
    assert "random" in dict(listed[:3]).values()
    assert len(dict(listed)) == len(listed) == 62
    notes.mark_good(workspace, "broken", "ann")
    assert order()[-1] == ("broken", "")

    walk = Walk(Filter())
    shown = [one.row.trace_id for one in listing(workspace, walk)[0]]
    served = shown[:1]
    while following := walk.after(workspace, served[-1]):
        notes.mark_good(workspace, served[-1], "ann")
        served.append(following)
    assert served[: len(shown)] == shown
    assert sorted(served) == sorted(dict(listed).keys() - {"broken"})
    by_date = Walk(Filter(), "oldest")
    assert [by_date.after(workspace, name) for name in ("usual-40", "usual-59")] == ["usual-41", None]


def test_a_count_of_failures_is_of_the_traces_that_it_opens(project):
    twice = log(
        "a", user("hi"), call("look", "Error: timed out"), call("find", "Error: timed out"), say("Sorry.")
    )
    project.run("import", project.write("t.jsonl", [twice]))
    types, blames = with_failures(project.workspace)
    assert {*types.values(), *blames.values()} == {1}


def test_the_overview_counts_only_known_outcomes_and_costs(store):
    notes.mark_good(store, "zh", "ann")
    figures = overview(store)
    assert (figures.total.runs, figures.total.known, figures.total.succeeded, figures.reviewed) == (
        3,
        2,
        1,
        1,
    )
    assert sum(tally.runs for tally in figures.by_period.values()) == 3
    assert (figures.cost, figures.tokens) == (None, None)


@pytest.mark.parametrize("last", [date(2026, 3, 4), date(2026, 3, 17), date(2026, 3, 18), date(2031, 1, 1)])
def test_periods_cover_every_day_once_and_are_few(last):
    spans = list(periods(date(2026, 3, 4), last))
    assert len(spans) <= 14
    assert (spans[0][0], spans[-1][1]) == (date(2026, 3, 4), last)
    assert all((spans[n + 1][0] - spans[n][1]).days == 1 for n in range(len(spans) - 1))


def test_review_time_adds_up_over_reviewers(store):
    for who in ("ann", "bo", "ann"):
        add_time(store.store, who, 20)
    assert time_spent(store.store) == time_spent(store.store, 7) == 60


def test_the_timeline_nests_spans_and_falls_back_to_the_order(store):
    def at(second):
        return f"2026-01-01T00:00:{second:02}Z"

    spans = [
        Span(span_id="a", kind="agent", start=at(0), end=at(10)),
        Span(span_id="b", parent_id="a", kind="tool", name="look", start=at(2), end=at(7), step=2),
    ]
    _, bar = timeline(Trace(transcript=transcript(call("look", "Error: no")), spans=spans))
    assert (bar.depth, bar.start, bar.end, bar.seconds, bar.failed) == (1, 0.2, 0.7, 5, True)
    assert [(b.name, b.step, b.seconds) for b in timeline(traces.get(store.store, "tool"))] == [
        ("get_invoice", 2, None)
    ]


def test_the_timeline_does_not_show_a_call_with_no_result_as_one_that_worked():
    assert [bar.failed for bar in timeline(Trace(transcript=transcript(call("look", None))))] == [None]


def test_notes_that_are_written_in_one_second_keep_their_order(store):
    written = [f"Mistake {letter}." for letter in "abcdef"]
    for text_ in written:
        notes.add(store, {"trace_id": "en", "summary": text_}, "me")
    assert [note.summary for note in on_trace(store, "en")] == written
