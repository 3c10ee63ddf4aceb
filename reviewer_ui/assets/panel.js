// Draws the tree that `markup.py` builds. Text only ever becomes text nodes: nothing here parses HTML.

const drawn = new WeakMap();
const pressed = new WeakMap();
const LOOK_AGAIN = 300; // ms between two looks at a job
const LONGEST_CLICK = 1000; // ms

function build(node) {
  if (typeof node === "string") return document.createTextNode(node);
  const element = document.createElement(node.tag);
  for (const [name, value] of Object.entries(node.attributes)) element.setAttribute(name, value);
  element.append(...node.children.map(build));
  return element;
}

async function follow(line) {
  while (line.isConnected) {
    const job = await fetch(`/jobs/${line.dataset.job}`, { cache: "no-store" }).then((answer) => answer.json()).catch(() => null);
    if (job?.progress) line.textContent = job.progress;
    else if (job && line.isConnected) {
      if (window.regradeTab?.dialog) line.textContent = "The work has ended. Its outcome is shown when this dialog closes.";
      window.regradeTab?.redraw();
    }
    await new Promise((resume) => setTimeout(resume, LOOK_AGAIN));
  }
}

function draw(root, nodes) {
  const folds = new Map([...root.querySelectorAll("details[data-id]")].map((d) => [d.dataset.id, d.open]));
  const own = (box, selector) => [...box.querySelectorAll(selector)].find((one) => one.closest(".scroll") === box);
  const focusIn = (box) => own(box, ".focus") ?? own(box, ".start");
  const places = new Map([...root.querySelectorAll(".scroll")].map((s) => [s.dataset.id, [s.scrollTop, focusIn(s)]]));
  root.replaceChildren(...nodes.map(build));
  root.querySelectorAll("[data-job]").forEach(follow);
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

// A browser drops a click whose element is replaced while the button is down, so a drawing waits for it.
function hold(root) {
  const over = new Promise((resume) => {
    addEventListener("pointerup", () => setTimeout(resume), { once: true });
    setTimeout(resume, LONGEST_CLICK);
  });
  pressed.set(root, over.then(() => pressed.delete(root)));
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".panel");
  const written = JSON.stringify(data);
  const latest = () => drawn.get(root) === written && draw(root, data.nodes);
  if (drawn.get(root) !== written) {
    drawn.set(root, written);
    pressed.has(root) ? pressed.get(root).then(latest) : latest();
  }
  root.onpointerdown = () => hold(root);
  // What a page shows by default gets its own address, without the new history entry that would trap Back.
  const address = root.querySelector("[data-address]")?.dataset.address;
  if (address && location.pathname.endsWith(address.split("?")[0])) history.replaceState(history.state, "", address);

  root.onclick = (event) => {
    const target = event.target.closest("[href], [data-event], [data-step]");
    // A modified click opens the link in a new tab, and the end of a text selection is no click.
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const box = target.matches(".step") ? document.querySelector(".st-key-note input") : null;
    // Opening a fold is reading: a note that is being written keeps its step, and the focus.
    if (target.contains(event.target.closest("details")))
      return box?.value && !String(document.getSelection()) && box.focus({ preventScroll: true });
    if (!target.matches("a, button") && String(document.getSelection())) return;
    if (target.hasAttribute("href")) {
      event.preventDefault();
      return window.regradeTab.visit(target.getAttribute("href"));
    }
    if (target.dataset.step) return window.regradeTab.pick(target.dataset.step);
    if (target.matches("button")) target.animate({ opacity: [0.4, 1] }, 1200);
    // Of the messages that wait for a busy server, Streamlit keeps the last. So each has all the unanswered clicks.
    const { clicks } = window.regradeTab;
    clicks.set(root, [...(clicks.get(root) ?? []), [Math.random(), ...JSON.parse(target.dataset.event)]]);
    setTriggerValue("event", clicks.get(root));
  };
}
