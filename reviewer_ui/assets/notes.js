// Writing notes. Each leaves the box at once, with the trace and step that the address names at that moment, so
// nothing that is typed or clicked next can change it. It stays in the tab's outbox until the server has it.

const MORE = '[class*="st-key-traces-more"] input:not([role])';

function writeNotes(tab) {
  const named = (name) => new URLSearchParams(location.search).get(name);
  let focused, writing; // the trace whose note follows the address's step

  function follow() {
    writing = named("trace");
    find(NOTE)?.value ? tab.steps.set(writing, named("step")) : tab.steps.delete(writing);
  }

  // A half-written note comes back on the step that it was left on, whichever link leads to its trace.
  tab.keepStep = () => {
    const trace = named("trace");
    if (trace !== writing) writing = undefined;
    if (tab.waiting() || !find(NOTE)?.value) return;
    const moved = writing !== trace && tab.steps.has(trace) && tab.steps.get(trace) !== named("step");
    moved ? tab.pick(tab.steps.get(trace)) : follow();
  };

  function send() {
    const box = find(NOTE);
    if (!box || !named("trace")) return;
    // After a reload, the server has not heard of what was last typed under More fields.
    const more = Object.fromEntries(tab.typed.all().filter(([key]) => key?.startsWith("st-key-traces-more")));
    tab.outbox.push({ id: Math.random(), trace: named("trace"), step: named("step"), text: box.value, more });
    write(box, ""), deliver(box), follow();
    tab.ask();
  }

  tab.pick = (step) => {
    const address = new URL(location);
    step ? address.searchParams.set("step", step) : address.searchParams.delete("step");
    history.replaceState(history.state, "", address);
    dispatchEvent(new PopStateEvent("popstate", { state: { picked: true } }));
    (focused = find(NOTE))?.focus({ preventScroll: true });
    follow();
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
    const box = find(NOTE); // the second half of a double click finds it empty
    if (event.target.closest(".st-key-traces-save button")) swallow(event), box.value.trim() ? send() : box.focus();
    if (event.target.closest(".st-key-traces-whole button")) swallow(event), tab.pick("");
  }

  addEventListener("keydown", pressed, true);
  addEventListener("click", clicked, true);
  addEventListener("input", (event) => event.isTrusted && event.target.matches(NOTE) && follow(), true);
  addEventListener("focusin", (event) => (focused = event.target), true);
}
