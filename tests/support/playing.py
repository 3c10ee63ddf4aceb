"""Playing a case with a Python function in this process, by the code that `regrade run` uses."""

from contextlib import chdir
from types import SimpleNamespace

from loop.runs.agents.base import Agent, Reply
from loop.runs.play_case import play, score
from loop.runs.replay import as_played
from loop.suite.spec import parse_spec


class InProcess(Agent):
    def __init__(self, function):
        self._function = function

    def reply(self, talk, deadline):
        with chdir(talk.folder):
            task = SimpleNamespace(**talk.task(), call_tool=talk.call_tool, case=talk.case)
            return Reply(text=self._function(task))


def trial(spec, case, function, model=None):
    case = as_played(spec, case)
    return score(spec, case, 0, play(InProcess(function), case, 60, {}, ()), {}, model)[0]


def script(*calls, reply="That is all."):
    """An agent that makes these calls, each a tool and its arguments. `{}` in its reply is the last result."""

    def run(task):
        results = [task.call_tool(name, arguments) for name, arguments in calls]
        return reply.format(*results[-1:])

    return run


def one_case(check, **case):
    spec = parse_spec(
        {"eval_id": "e", "deterministic_assertions": [check], "cases": [{"messages": "Go.", **case}]}, "test"
    )
    return spec, spec.cases[0]
