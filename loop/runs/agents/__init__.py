"""The kinds of agent, and how `--agent` names one."""

import re
from collections.abc import Callable
from pathlib import Path

from judges.errors import InputError
from loop.runs.agents.base import Agent
from loop.runs.agents.launching import command_line, is_file, python_command
from loop.runs.agents.process import CommandAgent, PythonAgent
from loop.workspace import Workspace

Factory = Callable[[], Agent]


def agent_factory(workspace: Workspace, name: str, env: dict[str, str]) -> tuple[Factory, list[Path]]:
    """What makes one agent for each worker, and the files that define it. Paths start at the workspace."""
    settings, base = workspace.settings, workspace.root
    is_address = re.match(r"https?://", name)
    is_prompt = name.endswith((".md", ".txt")) and (" " not in name or is_file(base / name))
    is_function = re.fullmatch(r"\S+:\w+|\S+\.py", name) or is_file(base / name.rpartition(":")[0])
    kind = CommandAgent
    if settings.run.own_tools:
        from loop.runs.agents.own_tools import OwnToolsAgent

        if is_address or is_prompt or (is_function and not name.endswith(".py")):
            raise InputError(
                'with its own tools, the agent is a command, such as "python agent.py {message}"'
            )
        kind = OwnToolsAgent
    elif is_address:
        from loop.runs.agents.http import HttpAgent, confirm

        confirm(name)
        return lambda: HttpAgent(name), []
    elif is_prompt:
        from loop.runs.agents.prompted import PromptedAgent, agent_model

        model, prompt = agent_model(settings), (base / name).read_text(encoding="utf-8-sig")
        return lambda: PromptedAgent(model, prompt, settings.run.sampling), [base / name]
    elif is_function:
        hosting, files = python_command(name, workspace)
        return lambda: PythonAgent(hosting, workspace, env), files
    argv = command_line(name, base)
    return lambda: kind(argv, env), [Path(word) for word in argv[1:] or argv if is_file(Path(word))]
