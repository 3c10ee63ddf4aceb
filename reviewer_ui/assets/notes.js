// Writing notes. Each leaves the box at once, with the trace and step that the address names at that moment, so
// nothing that is typed or clicked next can change it. It stays in the tab's outbox until the server has it.

const MORE = '[class*="st-key-traces-more"] input:not([role])';

function writeNotes(tab) {
  let focused;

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
    dispatchEvent(new PopStateEvent("popstate", { state: { picked: true } }));
    (focused = find(NOTE))?.focus({ preventScroll: true });
  };

  // Words that were typed while the box did not have the focus.
  tab.note = (text) =>
    text.split("\n").forEach((line, place, lines) => {
      write(find(NOTE), find(NOTE).value + line);
      if (place < lines.length - 1 && find(NOTE).value.trim()) send();
    });

  function pressed(event) {
    // Streamlit disables every box while the server cannot be reached, but a note can wait for it.
    const box = find(NOTE);
    if (box?.disabled) (box.disabled = false), focused === box && box.focus({ preventScroll: true });
    if (event.key !== "Enter" || composes(event) || !document.activeElement.matches(`${NOTE}, ${MORE}`)) return;
    swallow(event);
    if (box.value.trim()) send();
  }

  function clicked(event) {
    if (event.target.closest(".st-key-traces-save button")) swallow(event), send();
    if (event.target.closest(".st-key-traces-whole button")) swallow(event), tab.pick("");
  }

  addEventListener("keydown", pressed, true);
  addEventListener("click", clicked, true);
  addEventListener("focusin", (event) => (focused = event.target), true);
}
