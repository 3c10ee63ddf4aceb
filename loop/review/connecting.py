"""Setting the model, and trying the judges that waited for one."""

import os
from urllib.parse import urlsplit

import tomlkit
from pydantic import SecretStr

from judges.errors import InputError
from judges.redaction import remove_secrets
from loop.common.atomic_files import write_whole
from loop.common.plurals import plural
from loop.common.progress import Progress, silent
from loop.proof.catalog import Entry
from loop.proof.stored import proof_of, refresh
from loop.settings import Settings, read_settings
from loop.workspace import Workspace

_UNNAMED = "name the model as provider/name, such as ollama/qwen3"


def _place(settings: Settings) -> tuple[str | None, str | None]:
    return settings.model, settings.api_base


def set_model(
    workspace: Workspace, model: str, api_base: str = "", key: str = "", shown: Settings | None = None
) -> None:
    """Writes the name and the address to `regrade.toml`. The key stays in this process's memory. No name unsets it.

    It is refused if either has changed since they were `shown`: data could go where nobody meant it to.
    """
    model, api_base, key = model.strip(), api_base.strip(), key.strip()
    if model:
        _check(model, api_base, key)
    elif workspace.settings.model:
        api_base = key = ""
    else:
        raise InputError(_UNNAMED)
    path = workspace.root / "regrade.toml"
    before = read_settings(path)
    if _place(before) != _place(workspace.settings):
        raise InputError("the model in regrade.toml has been changed by hand; restart the app to read it")
    if shown and _place(shown) != _place(before):
        typed = " at ".join(filter(None, (model, api_base))) or "no model"
        raise InputError(f"the model has been changed elsewhere, to what is now shown. You had: {typed}")
    for name, value in (("model", model), ("api_base", api_base)):
        if os.environ.get(variable := f"REGRADE_{name.upper()}", value) != value:
            raise InputError(f"{variable} is set, and overrides regrade.toml; change it there")
    provider = (before.model or "").partition("/")[0]
    stays = (provider, before.api_base or "") == (model.partition("/")[0], api_base)
    if before.model and before.api_key and not stays:
        raise InputError(
            f"the `api_key` that is set for {before.model} would go elsewhere; "
            "first take it out of regrade.toml or REGRADE_API_KEY"
        )
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    for name, value in (("model", model), ("api_base", api_base)):
        if value:
            document[name] = value
        else:
            document.pop(name, None)
    if before.model not in (None, model):  # another model's prices would mislead the spending cap
        document.pop("input_price", None)
        document.pop("output_price", None)
    write_whole(path, tomlkit.dumps(document))
    old, new = workspace.settings, read_settings(path)
    if key:
        new.api_key = SecretStr(key)
    elif stays:
        new.api_key = old.api_key
    workspace.settings = new


def _check(model: str, api_base: str, key: str) -> None:
    if not all(model.partition("/")) or len(model.split()) != 1:
        raise InputError(_UNNAMED)
    try:
        address = urlsplit(api_base)
    except ValueError as error:
        raise InputError(f"the address cannot be read: {error}") from None
    if api_base and (address.scheme not in ("http", "https") or not address.hostname):
        raise InputError("the address has to start with http:// or https://, and name a host")
    written = f"{model} {api_base}"
    if (
        address.username
        or address.query
        or remove_secrets(written) != written
        or (key[8:] and key in written)
    ):
        raise InputError("the name or the address seems to hold a key, which regrade.toml must not keep")


def try_judges(workspace: Workspace, entries: list[Entry], progress: Progress = silent) -> str:
    model, rows = workspace.model(), [entry.row for entry in entries]
    if model is None:
        raise InputError("no model is set")
    refresh(workspace, rows, model, progress, again=True)
    if model.judge.outage:
        raise InputError(f"Not every judge could be tried: {model.judge.outage}")
    proofs = [proof_of(row) for row in rows]
    errors = sum(proof.errors for proof in proofs)
    unread = f" Runs that could not be scored: {errors:,}. The queue says why." * bool(errors)
    return f"Tried {plural(len(rows), 'judge')}; proven: {sum(proof.proven for proof in proofs)}.{unread}"
