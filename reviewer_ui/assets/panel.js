// Draws the tree that `markup.py` builds. Text only ever becomes text nodes: nothing here parses HTML.

const drawn = new WeakMap();

// Enter in a container keyed `enter…` presses its main button. An st.form would do that too, but it keeps
// what is typed from the server until then, and so loses it on a change of page.
window.regradeEnter ??= (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input[type=text]:not([role])")) return;
  const main = event.target.closest('[class*="st-key-enter"]')?.querySelector('button[kind="primary"]');
  if (main) setTimeout(() => main.click());
};
document.addEventListener("keydown", window.regradeEnter, true);

function build(node) {
  if (typeof node === "string") return document.createTextNode(node);
  const element = document.createElement(node.tag);
  for (const [name, value] of Object.entries(node.attributes)) element.setAttribute(name, value);
  element.append(...node.children.map(build));
  return element;
}

function draw(root, nodes) {
  const folds = new Map([...root.querySelectorAll("details[data-id]")].map((d) => [d.dataset.id, d.open]));
  const focusIn = (box) => [...box.querySelectorAll(".focus")].find((one) => one.closest(".scroll") === box);
  const places = new Map([...root.querySelectorAll(".scroll")].map((s) => [s.dataset.id, [s.scrollTop, focusIn(s)]]));
  root.replaceChildren(...nodes.map(build));
  for (const fold of root.querySelectorAll("details[data-id]")) fold.open = folds.get(fold.dataset.id) ?? fold.open;
  for (const box of root.querySelectorAll(".scroll")) {
    const [scrolled, before] = places.get(box.dataset.id) ?? [0];
    const focus = focusIn(box);
    box.scrollTop = scrolled;
    if (!focus || (before && focus.dataset.id === before.dataset.id)) continue;
    const top = focus.getBoundingClientRect().top - box.getBoundingClientRect().top;
    const room = box.clientHeight - Math.min(focus.offsetHeight, box.clientHeight);
    if (top < 0 || top > room) box.scrollTop += top - room * 0.7;
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".panel");
  const written = JSON.stringify(data);
  if (drawn.get(root) !== written) draw(root, data.nodes);
  drawn.set(root, written);

  root.onclick = (event) => {
    const target = event.target.closest("[data-event]");
    // A modified click opens the link's own address, and the end of a text selection is no click.
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (!target.matches("a, button") && String(document.getSelection())) return;
    if (target.matches("a")) event.preventDefault();
    if (target.dataset.then) document.querySelector(`.st-key-${target.dataset.then} input`)?.focus({ preventScroll: true });
    setTriggerValue("event", JSON.parse(target.dataset.event));
  };
}
