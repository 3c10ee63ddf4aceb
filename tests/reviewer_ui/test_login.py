import shutil
import socket
import subprocess
import time

import httpx
import pytest
from playwright.sync_api import expect

from benchmarks.browser import serving
from loop.store import evals
from reviewer_ui import login

TOKEN = "a-long-enough-token"


@pytest.mark.parametrize("token", [None, "short"])
def test_any_other_address_needs_a_token(project, monkeypatch, token):
    if token:
        monkeypatch.setenv("REGRADE_TOKEN", token)
    assert "needs a login" in project.run("review", "--host", "0.0.0.0", status=2).err


def test_a_cookie_names_its_reviewer_until_it_is_altered_or_runs_out(monkeypatch):
    cookie = login.cookie_for("李 Ann", TOKEN)
    assert login.name_in(cookie, TOKEN) == "李 Ann"
    assert login.name_in(cookie, "another-token") is None
    assert [login.name_in(bad, TOKEN) for bad in ("", "é.1.2", "41" + cookie)] == [None] * 3
    later = time.time() + login.LASTS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert login.name_in(cookie, TOKEN) is None


NGINX = """daemon off; master_process off; pid nginx.pid; events {}
http { access_log off; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
  uwsgi_temp_path .; scgi_temp_path .;
  server { listen 127.0.0.1:%d ssl; ssl_certificate tls.pem; ssl_certificate_key tls.pem;
    location / { proxy_pass %s; proxy_http_version 1.1; proxy_set_header Host $http_host;
      proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade; } } }"""


@pytest.fixture
def published(project, browser, tmp_path):
    """The app on loopback with a token, behind a TLS proxy. The browser finds `review.localhost` on loopback."""
    if not (nginx := shutil.which("nginx", path="/usr/sbin") or shutil.which("nginx")):
        pytest.skip("nginx is not installed; it is the proxy in front of the app")
    project.import_demo()
    certify = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=review.localhost -keyout tls.pem -out tls.pem"
    )
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with serving(project.folder, token=TOKEN) as address:
        (tmp_path / "nginx.conf").write_text(NGINX % (port, address))
        with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
            try:
                retrying = httpx.HTTPTransport(verify=False, retries=5)
                with (
                    httpx.Client(base_url=f"https://127.0.0.1:{port}", transport=retrying) as client,
                    browser.new_context(
                        base_url=f"https://review.localhost:{port}", ignore_https_errors=True
                    ) as context,
                ):
                    yield client, context
            finally:
                proxy.kill()


def test_behind_a_proxy_nothing_is_served_or_decided_without_a_login(project, published):
    client, context = published
    for path in ("/", "/_stcore/health", "/media/x.md"):
        assert client.get(path).status_code == 401
    opened = """url => new Promise(done => {
        const socket = new WebSocket(url, "streamlit");
        socket.onopen = () => done(true);
        socket.onerror = () => done(false);
    })"""
    context.set_default_timeout(90_000)  # the server starts cold
    page = context.new_page()
    page.goto("/traces?trace=run-01")
    stream = page.url.partition("/traces")[0].replace("http", "ws") + "/_stcore/stream"
    assert not page.evaluate(opened, stream)

    for token in ("a wrong token", TOKEN):
        page.get_by_label("Your name").fill("Ann")
        page.get_by_label("Token").fill(token)
        page.get_by_role("button", name="Log in").click()
        if token != TOKEN:
            expect(page.get_by_text("the right token")).to_be_visible()
    page.get_by_role("button", name="Mark as good").click()
    expect(page.get_by_text("Marked good by Ann")).to_be_visible()
    page.get_by_role("textbox", name="Note").fill("In time")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved your note")).to_be_visible()
    assert page.evaluate(opened, stream)
    assert [cookie["secure"] for cookie in context.cookies() if cookie["name"] == login.COOKIE] == [True]

    other = context.new_page()
    other.goto("/traces")
    other.get_by_text("to 25 of 38 traces").wait_for()
    other.get_by_role("button", name="Log out").click()
    expect(other.get_by_label("Token")).to_be_visible()
    page.get_by_role("textbox", name="Note").click()
    page.keyboard.type("Too late\n")  # this tab's connection is still open
    page.get_by_label("Your name").fill("Ann")
    assert "Too late" not in project.run("notes", "--json").out
    page.get_by_label("Token").fill(TOKEN)
    page.get_by_role("button", name="Log in").click()
    expect(page.get_by_text("Too late")).to_be_visible()
    assert [d.who for d in evals.decisions(project.workspace.store, "trace:run-01")] == ["Ann"]
