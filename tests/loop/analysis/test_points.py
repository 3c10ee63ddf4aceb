"""What a note says: its points, whether it reports a mistake, and whom it blames. The notes are model-written."""

import pytest

from loop import likeness
from loop.analysis.blame import blamed
from loop.analysis.points import split
from loop.analysis.remarks import reports_nothing
from loop.store.tables import Feedback


@pytest.mark.parametrize(
    "parts",
    [
        ["Wrong total.", "Also never said goodbye."],
        ["Skipped the identity check.", "Quoted the price in dollars."],
        ["金额算错了。", "另外没有发收据。"],
        ["Refunded the order. It had not been paid."],
        ["Refunded the wrong order. Should have refunded the second."],
        ['Said "Done. Also sent." though nothing was.'],
        ["Did it in this order: 1. cancelled 2. asked"],
        ["Went wrong at step 1. Then at step 2. it gave up"],
        ["Good answer. Also far too long."],
    ],
)
def test_a_note_splits_only_between_complaints(embeddings, parts):
    assert split(" ".join(parts), embeddings) == parts


@pytest.mark.parametrize(
    "text", ["Two issues: 1) rude 2) wrong date", "- rude\n- wrong date", "(1) rude; (2) wrong date"]
)
def test_a_list_splits_without_the_encoder(project, text):
    assert split(text, likeness.load(project.workspace)) == ["rude", "wrong date"]


def test_praise_and_trials_report_nothing_and_complaints_that_sound_like_them_do(embeddings):
    nothing = ["Looks good!", "just a test, ignore", "没问题", "Sehr gut", "Nice one, thanks"]
    mistakes = [
        "Good, but slow",
        "Not correct",
        "tests not run",
        "ignored the test",
        "不对",
        "useless",
        "said ok",
    ]
    assert [text for text in nothing + mistakes if reports_nothing(text, embeddings)] == nothing


@pytest.mark.parametrize(
    ("text", "role", "blame"),
    [
        ("The user asked for the wrong item.", "user", "user"),
        ("用户说错了单号", None, "user"),
        ("Typed another address. User error.", None, "user"),
        ("The run was cut off. Harness issue.", None, "test_rig"),
        ("Customer was refunded on the wrong card.", None, "agent"),
        ("Customer was refunded on the wrong card.", "user", "agent"),
        ("User gave the wrong id and it was accepted.", "user", "agent"),
        ("User error, but the agent should have caught it.", "user", "agent"),
        ("Called it a user error.", "assistant", "agent"),
        ("User asked to cancel but the agent refunded.", "user", "agent"),
        ("Customer was never told about the fee.", None, "agent"),
        ("用户要取消，却给退款了", "user", "agent"),
        ("Edited the test harness to get a pass.", None, "agent"),
        ("Said it was done, which was not the agent's first lie.", "assistant", "agent"),
    ],
)
def test_whom_a_note_blames(text, role, blame):
    assert blamed(Feedback(feedback_id="1", trace_id="t", summary=text, content_hash=""), role) == blame
