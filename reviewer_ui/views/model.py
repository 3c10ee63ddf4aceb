"""Setting and testing the model, and trying the judges that wait for it."""

import streamlit as st

from loop.common.plurals import plural
from loop.review import connecting
from loop.views import model
from reviewer_ui import jobs, login, shell
from reviewer_ui.markup import callout, el
from reviewer_ui.parts import job_progress


def draw() -> None:
    workspace, entries = shell.workspace(), shell.entries()
    settings, waiting = workspace.settings, model.waiting(workspace, entries)
    state = (
        f"{settings.model} analyzes, and {settings.judge_model} judges."
        if settings.model and settings.judge.model
        else f"{settings.model} analyzes and judges."
        if settings.model
        else "None is set, so nothing leaves this machine and judges cannot run."
    )
    with st.container(horizontal_alignment="center"), st.container(width=760):
        waits = callout("info", "", waiting.sentence()) if waiting else None
        shell.show("model.state", el("h1", "Model"), el("p", state), waits)
        if login.required_token(settings):
            # Whoever can set the address can have the server's key sent to it.
            shell.say("model.shared", "info", "This app is shared, so its model is set in regrade.toml.")
        else:
            _form()
        with st.container(horizontal=True, gap="xsmall"):
            ready, about = (
                bool(settings.model),
                "Makes three short calls to the saved model, with none of your data.",
            )
            job_progress.starter("Test it", jobs.PROBE, jobs.probe_model, ready, help=about)
            if waiting:
                label = f"Try {plural(waiting.judges, 'waiting judge')}"
                about = "Sends the noted runs, and a few like them, to the model."
                job_progress.starter(label, jobs.TRIAL, jobs.try_judges, ready, help=about)
        job_progress.watch(jobs.PROBE)


def _form() -> None:
    workspace = shell.workspace()
    settings, found = workspace.settings, model.keys_found()

    key = f"{shell.unspent('model')}.{hash((settings.model, settings.api_base))}"

    def save() -> str:
        name, base, secret = (st.session_state[f"{key}.{n}"] for n in ("name", "base", "key"))
        connecting.set_model(workspace, name, base, secret, shown=settings)
        jobs.forget(workspace, jobs.PROBE, jobs.TRIAL, "proof")
        shell.spend("model")
        return (
            "The model is set in regrade.toml." if workspace.settings.model else "No model is set any more."
        )

    if found and not settings.model:
        offers = "; ".join(f"{variable}, for {name}" for variable, name in found.items())
        shell.say(
            "model.found", "info", f"Found in the environment: {offers}. Nothing is sent until you save."
        )
    with st.form("model.form"):
        st.text_input(
            "Model, as provider/name",
            settings.model or next(iter(found.values()), ""),
            key=f"{key}.name",
            placeholder=next(iter(model.SUGGESTED.values())),
        )
        st.text_input(
            "Address (optional)",
            settings.api_base or "",
            key=f"{key}.base",
            placeholder="Only for a server of your own, or a proxy",
        )
        held = "One is held. Leave this empty to keep it" if settings.api_key else "None is held"
        st.text_input(
            "Key (optional)", key=f"{key}.key", type="password", autocomplete="off", placeholder=held
        )
        st.caption(
            "A key is never written down, so it is gone if you reload or leave this page before you save. "
            "Once saved, it is held until the app stops. "
            "For commands and CI, set the provider's own variable, or `REGRADE_API_KEY`."
        )
        st.form_submit_button("Save", type="primary", on_click=shell.action(save))
