"""What is known of particular programs: which flags are one, what they write to, and what SQL they are given."""

import re
from posixpath import basename, join

from judges.meaning.shell import UNKNOWN, Command

_SYNONYMS = {
    "rm": "-r -R --recursive, -f --force, -d --dir, -i, -v --verbose",
    "cp": "-r -R --recursive, -f --force, -a --archive, -i --interactive, -n --no-clobber, -p",
    "mv": "-f --force, -i --interactive, -n --no-clobber",
    "ln": "-s --symbolic, -f --force",
    "ls": "-R --recursive, -r --reverse, -a --all, -l",
    "mkdir": "-p --parents",
    "sed": "-i --in-place, -n --quiet --silent, -E -r --regexp-extended",
    "grep": "-r -R --recursive --dereference-recursive, -i --ignore-case, -v --invert-match, -n --line-number",
    **dict.fromkeys(("chmod", "chown", "chgrp"), "-R --recursive, -f --silent --quiet"),
    "git push": "-f --force, -d --delete, -u --set-upstream, -n --dry-run",
    "git commit": "-a --all, -n --no-verify, -m --message, --amend",
    "git add": "-A --all, -f --force, -u --update, -p --patch",
}
"""As POSIX, GNU and git fix them. A flag that stands here has no other spelling."""
_IMPLIED = {("git push", "--force"): r"\+.+|--force-with-lease.*|--mirror", ("git push", "--delete"): r":.+"}
"""Words that do what the flag does, and more or less besides, so that the flag does not stand for them in turn."""
_SQL_CLIENTS = {"psql", "pgcli", "mysql", "mycli", "mariadb", "sqlite3", "duckdb", "sqlcmd"}
_COPIERS = {"cp", "mv", "ln", "install", "rsync", "scp"}
_OUTPUT = {"curl": "-[A-Za-z]*o|--output", "wget": "-[A-Za-z]*O|--output-document", "sort": "-o|--output"}


def has_flag(command: Command, wanted: str, may_guess: bool = True) -> bool | None:
    """None if another flag may be a form of it: a letter and a long option that start alike, a long option
    that is cut short, or one that adds a word, as `--force-all` does to `--force`.
    """
    names = (command.program, *(f"{command.program} {word}" for word in command.subcommands))
    program = next((name for name in names if name in _SYNONYMS), "")
    known = {flag: group.split() for group in _SYNONYMS.get(program, "").split(",") for flag in group.split()}
    longs = {flag.partition("=")[0] for flag in command.flags if flag.startswith("--")}
    given = longs | {f"-{c}" for flag in command.flags for c in re.findall(r"^-([A-Za-z]*)", flag)[0]}
    same = known.get(wanted, [wanted])
    implying = _IMPLIED.get((program, same[-1]), "(?!)")
    if not given.isdisjoint(same) or any(re.fullmatch(implying, word) for word in command.words):
        return True
    cut_short = any(re.match(rf"{re.escape(flag)}\w", name) for flag in longs - known.keys() for name in same)
    if cut_short and wanted in known:
        return True
    if cut_short or any(flag.startswith(f"{name}-") for flag in longs for name in same):
        return None
    others = (given - longs if wanted.startswith("--") else longs) - known.keys()
    alike = any(flag.lstrip("-")[:1].lower() == wanted.lstrip("-")[0].lower() for flag in others)
    return None if alike and may_guess and wanted not in known else False


def _values(command: Command, option: str) -> list[str]:
    """What follows an option, in the same word or the next."""
    found = []
    for word, following in zip(command.words, (*command.words[1:], ""), strict=False):
        if match := re.fullmatch(rf"(?:{option})=?(.*)", word, re.S):
            found.append(match[1] or following)
    return found


def written(command: Command) -> tuple[list[str], list[str]]:
    """The files that a program writes to by its own means, and those that it does if its target is a folder."""
    program, operands = command.program, [word for word in command.operands if word]
    if program in ("tee", "sponge", "truncate"):
        return operands, []
    if program == "dd":
        return _values(command, "of="), []
    if program in _OUTPUT:
        return _values(command, _OUTPUT[program]), []
    if program in ("sed", "perl") and any(re.match(r"-[Enprsuz0l]*i|--in-place", f) for f in command.flags):
        return operands[not any(flag.startswith("--expression=") for flag in command.flags) :], []
    if program not in _COPIERS or not operands:
        return [], []
    folders = _values(command, "-t|--target-directory") if program not in ("rsync", "scp") else []
    target = (folders or operands)[-1]
    inside = [join(target, basename(source.rstrip("/"))) for source in operands if source != target]
    if folders or basename(target) in ("", ".", "..", "~"):
        return inside, []
    return [target], [] if "." in basename(target) else inside


def sql_given(command: Command) -> list[str]:
    """The SQL that a client is given. `UNKNOWN` stands for a file's, or another program's."""
    if command.program not in _SQL_CLIENTS:
        return []
    texts = _values(command, "-[A-Za-z]*[ceQ]$|-[ceQ]|--command|--execute")
    texts = [text for text in texts if " " in text or UNKNOWN in text]
    texts += [word for word in command.operands if " " in word and not word.startswith("-")]
    if command.program in ("sqlite3", "duckdb"):
        texts += [word for word in command.operands[1:] if word == UNKNOWN]
    from_file = {"psql": "-f|--file", "sqlcmd": "-i"}.get(command.program)
    texts += [UNKNOWN for path in (_values(command, from_file) if from_file else ()) if path != "-"]
    return list(dict.fromkeys(filter(None, [*texts, command.fed])))
