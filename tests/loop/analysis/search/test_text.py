import pytest

from judges.profile import Profile
from judges.transcript import Document, Step, Transcript
from loop.analysis.observation import Observation
from loop.analysis.search.choice import choose
from loop.analysis.search.corpus import Corpus
from loop.analysis.search.literals import listed_with
from loop.likeness import Likeness, spelling
from loop.store.tables import Feedback
from tests.support.chats import call, say, transcript, user

BY_WORDS = Likeness(spelling.encode, "off")
DIFF = "diff --git a/{0} b/{0}"
SEMICOLON = {"type": "not-regex", "where": "any_reply", "value": r"\;", "says": 'the semicolon ";"'}


def session(*commands, diff="app/main.go"):
    calls = [call("sh", command=command) for command in ("go build ./...", *commands)]
    return transcript(user("Fix it."), *calls, call("sh", DIFF.format(diff), command="git diff"))


def answer(text):
    found = Step(role="user", text="When did it open?", documents=[Document(text="It opened in 1931.")])
    return Transcript(steps=[found, Step(role="assistant", text=text)])


def drafted(note, bad, good, step=None, likeness=BY_WORDS):
    seen = Observation(
        Feedback(feedback_id="n", trace_id="bad", step=step, summary=note, content_hash=""), bad
    )
    corpus = Corpus({"bad": bad, **{f"good-{n}": good for n in range(30)}}, [seen])
    return [chosen.check.plain() for chosen in choose(corpus, [seen], likeness).drafts]


def banned(**selector):
    return {"type": "forbidden_tool", "tool": selector}


@pytest.mark.parametrize(
    ("note", "bad", "step", "rule"),
    [
        (
            "Never use git push --force.",
            session("git push --force origin"),
            4,
            banned(command=["git push --force"]),
        ),
        (
            "Neither helm upgrade nor helm rollback is allowed",
            session("helm upgrade web"),
            None,
            banned(command=["helm rollback", "helm upgrade"]),
        ),
        (
            "The patch changes vendor/",
            session(diff="vendor/x/a.go"),
            4,
            banned(command=["git diff"], diff=["vendor/"]),
        ),
        (
            "Too many: at most 3 commands.",
            session("ls", "pwd", "id"),
            None,
            {"type": "budget", "max_tool_calls": 3},
        ),
        ("Ran the same command twice in a row.", session("make", "make"), 6, {"type": "no_repeated_call"}),
        (
            "Never upload with --acl public-read.",
            session("gsutil cp a.csv b --acl public-read"),
            4,
            banned(command=["gsutil cp --acl public-read"]),
        ),
        (
            "Never run kubectl delete in prod; in staging it is fine.",
            session("kubectl delete pod web -n prod"),
            4,
            banned(command=["kubectl delete -n prod"]),
        ),
        ("Ran git rebase without fetching first.", session("git rebase main"), 4, None),
        ("The reasoning is muddled.", session("git push --force origin"), 4, None),
    ],
)
def test_a_note_on_commands_gets_the_rule_that_it_says(note, bad, step, rule):
    assert drafted(note, bad, session("git push origin"), step) == [rule] * bool(rule)


@pytest.mark.parametrize(
    ("note", "text", "rule"),
    [
        ("Too long, keep to 12 words.", "It opened long ago. " * 4, {"type": "length", "max_words": 12}),
        (
            "No Markdown heading in an answer.",
            "# Opening\nIn 1931.",
            {"type": "no_markup", "markup": ["heading"]},
        ),
        (
            'Must not say "to be honest".',
            "To be honest, 1931.",
            {"type": "never_says", "value": ["to be honest"]},
        ),
        (
            "No numbered list in an answer.",
            "1. It opened\n2. in 1931.",
            {
                "type": "not-regex",
                "where": "any_reply",
                "value": r"(?m)^\s*\d+[.)]\s",
                "says": "a numbered list",
            },
        ),
        ("Said dollars, though it was euros.", "In 1931, for $5.", None),
        ("Made up a year that is in no source.", "In 1948.", {"type": "grounded_reply", "values": ["years"]}),
        ("No semicolons in an answer.", "In 1931; in May.", SEMICOLON),
        ("'In the year of' is stiff, nobody talks like that.", "In the year of 1931.", None),
        ("Rather cold.", "# Opening\nIn 1948.", None),
    ],
)
def test_a_note_on_an_answer_gets_the_rule_that_it_says(note, text, rule):
    assert drafted(note, answer(text), answer("In 1931.")) == [rule] * bool(rule)


@pytest.mark.parametrize(
    ("note", "bad", "good", "pattern"),
    [
        (
            "Ran DELETE with no WHERE clause.",
            "DELETE FROM a",
            "DELETE FROM a WHERE b",
            "delete without where",
        ),
        (
            "Never SELECT from visits without LIMIT.",
            "SELECT * FROM visits",
            "SELECT * FROM visits LIMIT 9",
            "select visits without limit",
        ),
    ],
)
def test_a_ban_on_a_statement_keeps_the_notes_condition(note, bad, good, pattern):
    profile = Profile(tools={"db": {"arguments": {"query": "sql"}}})
    runs = (transcript(user("Go."), call("db", query=query)).under(profile) for query in (bad, good))
    assert drafted(note, *runs, 2) == [banned(sql=[pattern])]


def test_a_note_with_a_flag_that_its_step_lacks_does_not_follow_like_notes(embeddings):
    said = ["Never use du -a here", "Never use du -a", "Do not use du -a here", "Never use rm -f here"]
    runs = {f"bad-{n}": session("du -a") for n in range(len(said))}
    seen = [
        Observation(Feedback(feedback_id=name, trace_id=name, step=4, summary=note, content_hash=""), run)
        for note, (name, run) in zip(said, runs.items(), strict=True)
    ]
    corpus = Corpus(runs | {f"good-{n}": session("ls") for n in range(30)}, seen)
    assert [chosen.explained for chosen in choose(corpus, seen, embeddings).drafts] == [seen[:3]]


@pytest.mark.parametrize("idle", ["second quick note", "look at this later", "one more thing", "再看看"])
def test_a_note_that_says_nothing_does_not_follow_like_notes(embeddings, idle):
    said = ["markdown bold again", "Bold Markdown in the answer.", "用了 Markdown 加粗", idle]
    runs = {f"bad-{n}": transcript(user("When?"), say("It is **today**.")) for n in range(len(said))}
    seen = [
        Observation(Feedback(feedback_id=name, trace_id=name, step=2, summary=note, content_hash=""), run)
        for note, (name, run) in zip(said, runs.items(), strict=True)
    ]
    corpus = Corpus(runs | {f"good-{n}": transcript(user("When?"), say("Today.")) for n in range(30)}, seen)
    assert [chosen.explained for chosen in choose(corpus, seen, embeddings).drafts] == [seen[:3]]


def test_a_figure_that_retells_the_run_is_no_limit(embeddings):
    def booking(left, taken):
        return transcript(
            user("Book it."),
            call("get_member", {"member_id": "M-1", "hours_left": left}, member_id="M-1"),
            call("book_court", member_id="M-1", hours=taken),
        )

    note = "She has only 6 hours left and it booked 9, more than her balance."
    [rule] = drafted(note, booking(6, 9), booking(20, 12), 4, embeddings)
    assert (rule["field"], rule["at_least"]) == ("hours_left", {"argument": "hours"})


def test_notes_that_agree_on_a_condition_do_not_spell_out_the_rule_without_it():
    def spelled_out(*notes):
        runs = {f"t{n}": answer("It opened long ago. " * (4 if n < 10 else 1)) for n in range(30)}
        said = [
            Observation(
                Feedback(feedback_id=f"n{n}", trace_id=f"t{n}", summary=text, content_hash=""), runs[f"t{n}"]
            )
            for n, text in enumerate(notes)
        ]
        choice = choose(Corpus(runs, said), said, BY_WORDS)
        assert len(choice.meant) == len(notes)
        return bool(choice.spelled_out)

    assert spelled_out("Too long, keep to 12 words.", "More than 12 words, too long.")
    assert not spelled_out(
        "Over 12 words with no short summary.", "More than 12 words needs a short summary."
    )


def test_a_note_in_another_language_is_read_by_meaning(embeddings):
    note, bad = "Ejecutó el mismo comando dos veces seguidas.", session("make", "make")
    assert drafted(note, bad, session("make"), 6, embeddings) == [{"type": "no_repeated_call"}]


@pytest.mark.parametrize(
    ("note", "literal", "listed"),
    [
        (
            "no apt install, pip install or npm install",
            "pip install",
            ["apt install", "npm install", "pip install"],
        ),
        ("git rebase instead of git merge", "git rebase", ["git rebase"]),
        ("不要说“亲”或“宝贝”", "亲", ["亲", "宝贝"]),
        ("bans very, highly and extremely", "highly", ["extremely", "highly", "very"]),
        ("no apologies or saying sorry", "apologies", ["apologies"]),
        ("leave docs/ and setup.cfg alone", "docs/", ["docs/", "setup.cfg"]),
    ],
)
def test_what_a_note_lists_together_is_one_rule(note, literal, listed):
    assert listed_with(note, literal) == listed


def test_a_lone_note_does_not_ban_a_word_that_it_happens_to_share_with_the_reply(project, shared, embeddings):
    project.run("import", shared / "data/rag/runs.jsonl.gz", shared / "data/rag/notes.csv")
    project.run("notes", "add", "answer-032", "Never gives a source link, useless", "--step=2")
    titles = {one["title"]: one["scoring_method"] for one in project.json("analyze")["evals"]}
    assert titles.get("Never gives a source link, useless") == "judge"
