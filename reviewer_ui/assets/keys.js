// The keyboard. People type faster than the server answers, so what is typed after an action waits for that
// answer, and then goes to the box that it was meant for. It is never taken for shortcuts.

const BOX = "input[type=text]:not([role]), textarea";
const CLOSE = ".st-key-close button";
const MAIN = 'button[kind="primary"]';
const IDLE = '[data-test-script-state="notRunning"]';
const PROSE_PAUSE = 1000; // ms: after a key that is no shortcut, keys are words until such a pause
const LONGEST_WAIT = 20000; // ms: an answer that was lost does not lock the keyboard
const JUST_LEFT = 2000; // ms
const MOVES_ON = /^[ns]$/i; // Next and Skip decide nothing, so they may be pressed ahead

const find = (selector) => document.querySelector(selector);
const dialog = () => find('[data-testid="stDialog"] [role=dialog]');
const keyOf = (box) => box.closest('[class*="st-key-"]')?.className.match(/st-key-\S+/)[0];

function write(box, text) {
  Object.getOwnPropertyDescriptor(box.constructor.prototype, "value").set.call(box, text);
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

function install() {
  const keys = { asked: null, until: 0 };
  const ahead = Object.assign(document.createElement("textarea"), { id: "ahead", placeholder: " ", tabIndex: -1 });
  document.body.append(ahead);
  const typed = new Map(JSON.parse(sessionStorage.typed ?? "[]")); // before a reload, by the key of its box
  const touched = new WeakSet();
  let line, focused, composing, entering, closing, unanswered, proseAt = -Infinity, leftAt = -Infinity;
  let escaped = null; // from an Escape until it has taken effect, the keys that came after it

  const waiting = () =>
    entering || (performance.now() < keys.until && (keys.heard !== keys.asked || !find(IDLE)));
  // Enter in a container keyed `enter…` presses its main button. An st.form would do that too, but it keeps
  // what is typed from the server until then, and so loses it on a change of page.
  const main = (box) => box.closest('[class*="st-key-enter"]')?.querySelector(MAIN);
  const shortcut = (key) =>
    [...document.querySelectorAll("button:enabled kbd")].find((hint) => hint.textContent === key.toUpperCase());

  function hand(box) {
    const [text, ...later] = ahead.value.split("\n");
    if (dialog() && box !== document.activeElement) box.setSelectionRange(box.value.length, box.value.length);
    box.focus({ preventScroll: true });
    if (text) write(box, box.value + text), touched.add(box);
    ahead.value = dialog() ? "" : later.join("\n");
    // An Enter that came before the dialog does not confirm what has to be read first.
    if (!later.length || box.closest('[class*="st-key-enter-read"]')) return void (line = null);
    dialog() ? box.blur() : ahead.focus();
    entering = true; // leaving the box sends its text, which has to go first
    setTimeout(() => ((entering = false), main(box)?.click(), dialog() && box.focus()));
  }

  // A box that opens on stored text is drawn empty for a moment. Writing then would replace that text.
  function filling() {
    const box = dialog()?.querySelector(`.st-key-first-box :is(${BOX})`);
    return box && box !== focused && !box.value;
  }

  function act(key) {
    const hint = performance.now() - proseAt > PROSE_PAUSE && shortcut(key);
    hint ? hint.click() : (proseAt = performance.now());
  }

  function tick() {
    if (escaped !== null && dialog()) return void (closing === dialog() || entering || find(CLOSE)?.click());
    if (filling()) return;
    // Each kind of box is loaded on first use, so they come in any order. A dialog with several names its first.
    const first = (dialog()?.querySelector(".st-key-first-box") ?? dialog())?.querySelector(BOX);
    if (first && first !== focused && dialog().querySelector(MAIN)) return hand((focused = first));
    if (waiting() || composing || dialog()) return;
    keys.until = 0;
    const box = line && find(`.${line} input`);
    if (box) return hand(box);
    const [held, after] = [ahead.value, escaped];
    [ahead.value, escaped] = ["", null];
    if (after !== null) {
      if (document.activeElement.matches("input, textarea")) document.activeElement.blur();
      if (after) act(after[0]), (ahead.value = after.slice(1));
    } else if (MOVES_ON.test(held)) shortcut(held)?.click();
    else if (held && !shortcut(held)) proseAt = performance.now();
  }

  function pressed(event) {
    tick();
    const { key } = event, target = event.composedPath()[0];
    const swallow = () => (event.preventDefault(), event.stopImmediatePropagation());
    const typing = key.length === 1 || key === "Enter" || key === "Backspace";
    const plus = (text) => (key === "Backspace" ? text.slice(0, -1) : text + key.replace("Enter", "\n"));
    // Safari ends a composition before it sends the Enter that ended it.
    if (event.isComposing || event.keyCode === 229) return event.stopImmediatePropagation();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // Escape waits its turn too: for the notes that were typed before it, or the dialog that is on its way.
    if (key === "Escape" && target.ariaExpanded !== "true") return (escaped = ""), (closing = null), tick();
    if (escaped !== null && typing) return swallow(), void (escaped = plus(escaped));
    if ((target.isContentEditable || target.matches("input, textarea, select")) && target.type !== "checkbox") {
      if (key !== "Enter" || !target.matches("input:not([role])") || !main(target)) return;
      if (dialog()) return void (event.repeat || setTimeout(() => main(target).click()));
      swallow();
      line = target.closest('[class*="st-key-enter"]').className.match(/st-key-\S+/)[0];
      ahead.value += "\n";
      return ahead.focus();
    }
    // Once a dialog's box is there, nothing has to wait for it.
    const held = focused?.isConnected ? entering : waiting() || filling() || (dialog() && !target.matches("button, input"));
    if (held && typing) return swallow(), void (ahead.value = plus(ahead.value));
    if (key.length > 1 || key === " ") return;
    swallow();
    if (dialog()) focused?.isConnected && ((ahead.value = key), hand(focused));
    else if (!event.repeat) act(key);
  }

  function clicked(event) {
    const hit = (selector) => event.composedPath().find((part) => part.matches?.(selector));
    if (hit(CLOSE)) (closing = dialog()), (escaped ??= "");
    const button = hit('[data-testid="stButton"] button, button[data-event]');
    if (dialog() || !button) return;
    // Until a click is answered, a second one is impatience. It would act on what comes next, unseen.
    if (button === unanswered && waiting() && keys.heard !== keys.asked) return event.stopImmediatePropagation();
    unanswered = button;
    ask();
  }

  function ask() {
    keys.until = performance.now() + LONGEST_WAIT;
    keys.ask((keys.asked = Math.random()));
  }

  // A box sends its text when it is left, as by a click on a link. A change of page would drop what is on its way.
  keys.delivered = async () => {
    if (performance.now() - leftAt < JUST_LEFT) ask();
    while (waiting()) await new Promise((resume) => setTimeout(resume, 15));
  };

  function restore() {
    for (const [key, text] of typed) {
      // The note's box has a new key after each note, and a new login may have lost count of them.
      const isNote = /traces-note-.*-summary$/.test(key) && sessionStorage.typedAt === location.href;
      const box = find(`.${isNote ? "st-key-note" : CSS.escape(key)} :is(${BOX})`), was = document.activeElement;
      if (!box) continue;
      typed.delete(key), touched.add(box);
      box.focus({ preventScroll: true }), write(box, text);
      if (was.matches(BOX) && was !== box) was.focus();
    }
  }

  addEventListener("keydown", pressed, true);
  addEventListener("click", clicked, true);
  addEventListener("pointerdown", () => dialog() || line || (escaped = null), true);
  addEventListener("input", (event) => event.isTrusted && touched.add(event.target), true);
  addEventListener("focusout", (event) => event.target.matches?.("input, textarea") && (leftAt = performance.now()), true);
  addEventListener("compositionstart", () => (composing = true), true);
  addEventListener("compositionend", () => (composing = false), true);
  // A reload starts a new session. The cookie tells it whose work to take over.
  document.cookie = "regrade_tab=; path=/; max-age=0";
  addEventListener("pagehide", () => {
    const boxes = [...document.querySelectorAll(BOX)].filter((box) => touched.has(box) && keyOf(box));
    sessionStorage.typedAt = location.href;
    sessionStorage.typed = JSON.stringify(boxes.map((box) => [keyOf(box), box.value]));
    document.cookie = `regrade_tab=${keys.tab}; path=/; max-age=600; samesite=strict`;
  });
  setInterval(() => (tick(), restore()), 40);
  // The server hangs up on a login that has ended, and a reload then asks for a new one.
  setInterval(async () => {
    if (find('[data-test-connection-state="CONNECTED"]')) return;
    if ((await fetch("/_stcore/health").catch(() => ({}))).status === 401) location.reload();
  }, 1000);
  return keys;
}

export default function ({ data, setTriggerValue }) {
  Object.assign((window.regradeKeys ??= install()), data, { ask: (mark) => setTriggerValue("asked", mark) });
}
