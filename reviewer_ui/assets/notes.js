// Writing notes. Each leaves the box at once, with the trace and step that the address names at that moment, so
// nothing that is typed or clicked next can change it. It stays in the tab's outbox until the server has it.

function writeNotes(tab) {
  function send() {
    const box = find(NOTE), query = new URLSearchParams(location.search);
    if (!box || !query.has("trace")) return;
    tab.outbox.push({ id: Math.random(), trace: query.get("trace"), step: query.get("step"), text: box.value });
    write(box, ""), deliver(box);
    tab.ask();
  }

  tab.pick = (step) => {
    const address = new URL(location);
    step ? address.searchParams.set("step", step) : address.searchParams.delete("step");
    history.replaceState(history.state, "", address);
    dispatchEvent(new PopStateEvent("popstate"));
    find(NOTE)?.focus({ preventScroll: true });
  };

  function pressed(event) {
    if (event.key !== "Enter" || composes(event) || !event.target.matches(NOTE)) return;
    swallow(event);
    if (event.target.value.trim()) send();
  }

  function clicked(event) {
    if (event.target.closest(".st-key-traces-save button")) swallow(event), send();
    if (event.target.closest(".st-key-traces-whole button")) swallow(event), tab.pick("");
  }

  addEventListener("keydown", pressed, true);
  addEventListener("click", clicked, true);
}
