// What is typed. A box tells the server its text only when it is left, so the text of one that goes sooner, as on
// Back or a reload, is kept here. It returns to the next box with the same key. `tab.js` puts these scripts to work.

const BOX = "input[type=text]:not([role]), input[type=number], input[type=search], textarea";
const NOTE = ".st-key-note input";
const KEPT_TEXTS = 30; // few enough for the browser's storage, though each were a long YAML file

const find = (selector) => document.querySelector(selector);
const dialog = () => find('[data-testid="stDialog"] [role=dialog]');
const keyOf = (box) => box.closest('[class*="st-key-"]')?.className.match(/st-key-\S+/)[0];
const swallow = (event) => (event.preventDefault(), event.stopImmediatePropagation());
// Safari ends a composition before it sends the Enter that ended it.
const composes = (event) => event.isComposing || event.keyCode === 229;

function write(box, text) {
  box.focus({ preventScroll: true });
  Object.getOwnPropertyDescriptor(box.constructor.prototype, "value").set.call(box, text);
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

function deliver(box) {
  box.blur();
  box.focus({ preventScroll: true });
}

// A box of choices forgets what was typed in it when it is left. Where that text is itself a choice, it is chosen.
function chooseTyped(event) {
  const box = document.activeElement, text = box.role === "combobox" && box.value.trim();
  const leaves = event.key ? event.key === "Tab" : !event.target.closest("[role=listbox]") && event.target !== box;
  if (!text || !leaves) return;
  const options = [...document.querySelectorAll('[role=option]:not([aria-selected="true"])')];
  const reads = (fold) => options.find((option) => [text, `Add: ${text}`].map(fold).includes(fold(option.textContent)));
  (reads(String) ?? reads((one) => one.toLowerCase()))?.click();
}

// Only the box that was still being `typedIn` gets the focus back. In any other, it would catch the page's keys.
function keepTyped(stored, typedIn) {
  const gone = new Map(stored), touched = new Map();
  addEventListener("input", ({ target, isTrusted }) => isTrusted && (typedIn = keyOf(target)), true);
  addEventListener("click", ({ target }) => target.matches(BOX) || (typedIn = undefined), true);
  addEventListener("input", ({ target }) => target.matches(BOX) && touched.set(target, keyOf(target)), true);
  for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, chooseTyped, true);
  // Once a search has been entered, the address has it.
  const searched = ({ target, key }) => target.type === "search" && (!key || key === "Enter") && touched.delete(target);
  for (const kind of ["focusout", "keydown"]) addEventListener(kind, searched, true);
  return {
    restore() {
      for (const [box, key] of touched) if (!box.isConnected) gone.set(key, box.value), touched.delete(box);
      // Behind a dialog it waits, since writing it would take the focus from what is being typed there.
      for (const box of (dialog() ?? document).querySelectorAll(BOX)) {
        const text = gone.get(keyOf(box)), was = document.activeElement;
        const over = keyOf(box) !== typedIn && !box.matches(NOTE) && !box.closest("[role=dialog]");
        if (!gone.delete(keyOf(box))) continue;
        touched.set(box, keyOf(box)); // it may go again
        if (text !== box.value) {
          write(box, text), over ? box.blur() : deliver(box);
          if (was.matches(BOX)) was.focus();
        }
        if (dialog() && keyOf(box) === typedIn) box.focus({ preventScroll: true });
      }
    },
    // A server that has restarted gives out the same keys for other things. A note's key names its trace.
    keepOnlyNotes: () => gone.forEach((_, key) => key.startsWith("st-key-traces-summary") || gone.delete(key)),
    typedIn: () => typedIn,
    all: () => [...gone, ...[...touched].map(([box, key]) => [key, box.value])].slice(-KEPT_TEXTS),
  };
}
