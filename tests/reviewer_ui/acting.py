"""What the tests do in a page, and look up afterwards."""

from playwright.sync_api import expect

from loop.store import evals

REFUND = "refund-invoice-needs-status"


def ready(page):
    """Until the page has answered all that was done, and its keys work."""
    page.wait_for_function(
        """() => window.regradeTab && regradeTab.heard === regradeTab.asked
        && document.querySelector("kbd") && document.querySelector("[data-test-script-state=notRunning]")"""
    )
    return page


def box_of(locator):
    """A redraw may replace the element between finding it and measuring it."""
    while not (box := locator.bounding_box()):
        expect(locator).to_be_visible()
    return box


def history(demo, subject):
    return [(one.action, one.reason) for one in evals.decisions(demo.workspace.store, subject)]


def noted(demo, trace_id):
    return {note["summary"]: note["step"] for note in demo.json("notes") if note["trace_id"] == trace_id}


def editing(demo):
    page = demo.visit(f"queue?eval={REFUND}")
    page.get_by_role("tab", name="Edit").click()
    expect(page.get_by_label("Title")).to_be_visible()
    return page


def save(page):
    page.get_by_role("button", name="Save correction").click()
    expect(page.get_by_text("Saved your correction")).to_be_visible()


class Network:
    """Holds back what a page and the server send each other, until it is let through."""

    def __init__(self):
        self.held, self.down = {}, False

    def connect(self, page):
        def route(browser):
            if self.down:
                return browser.close()
            self.ends = {"server": (server := browser.connect_to_server()), "browser": browser}
            browser.on_message(lambda message: self.send("server", message))
            return server.on_message(lambda message: self.send("browser", message))

        page.route_web_socket("**/stream", route)

    def send(self, to, message):
        self.held[to].append(message) if to in self.held else self.ends[to].send(message)

    def release(self, to):
        for message in self.held.pop(to):
            self.ends[to].send(message)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).first.click()
