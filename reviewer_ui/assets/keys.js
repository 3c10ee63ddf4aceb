// The keyboard. People type faster than the server answers, so what is typed after an action waits for that
// answer, and then goes to the box that it was meant for. Words are never taken for shortcuts.

const CLOSE = ".st-key-close button";
const MAIN = 'button[kind="primary"]';
const OPENERS = ".st-key-openers"; // buttons that decide nothing yet, and are about whatever the address names
const WORD_GAP = 300; // ms: a key is a shortcut once this long has passed, and no word has come of it
const PROSE_PAUSE = 1000; // ms: after a word, keys are words until such a pause
const DOUBLE_CLICK = 500; // ms, as most systems have it
const NOTICE = 2500; // ms for which ignored keys are shown
const OPENS = /[ax]/i; // Approve and Reject only open a dialog, and the words after them are its reason
const MOVES_ON = /[ns]/i; // Next and Skip decide nothing, so they may be pressed ahead
const IN_A_ROW = /^(?:.|(?:g?n)+g?|[mfps]+|u+)$/i; // shortcuts that follow one another; "un" or "gun" begins a word

const isNear = (one, other) => Math.hypot(one.x - other.x, one.y - other.y) < 5; // px that a still hand moves
const shortcut = (key) => [...document.querySelectorAll("button kbd")].find((hint) => hint.textContent === key.toUpperCase());
// Enter in a container keyed `enter…` presses its main button. An st.form would do that too, but it keeps what is
// typed from the server until then.
const main = (box) => box.closest('[class*="st-key-enter"]')?.querySelector(MAIN);

function useKeys(tab) {
  const echo = Object.assign(document.createElement("div"), { id: "ahead", role: "status" });
  document.body.append(echo);
  let held = "", heldAt, early; // early: they began before the page that they would act on was there
  let escaped = null; // from an Escape until it has taken effect, the keys that came after it
  let ignored = "", ignoredAt = -Infinity, proseAt = -Infinity;
  let open, focused, entering, closing, unanswered, postponed, last = {};
  let replaces = false; // Select All came before the dialog's box did
  let answer; // what a dialog's box held when its button was pressed

  const since = (moment) => performance.now() - moment;
  const ignore = () => ([ignored, ignoredAt, held] = [(ignored + held).trimStart(), performance.now(), ""]);
  // A dialog may come well after the answer that brings it, and it goes for a moment when the page is drawn again.
  const waiting = () => entering || tab.waiting() || (tab.dialog && !dialog());

  // A note that was begun while the server worked keeps the page. Elsewhere its words would be shortcuts.
  tab.isWriting = () => Boolean(find(NOTE)) && (document.activeElement.matches(NOTE) || held.length > 1);

  function hand(box) {
    const [text, ...later] = held.split("\n");
    held = later.join("\n");
    if (held) ignore(), (proseAt = ignoredAt); // what comes after the dialog is not on screen yet
    if (box !== document.activeElement) box.setSelectionRange(box.value.length, box.value.length);
    if (replaces) box.select(), (replaces = false);
    const kept = box.selectionEnd - box.selectionStart === box.value.length ? "" : box.value;
    text ? write(box, kept + text) : box.focus({ preventScroll: true });
    // An Enter that came before the dialog does not confirm what has to be read first.
    if (!later.length || box.closest('[class*="st-key-enter-read"]')) return;
    box.blur();
    entering = true; // at the next tick: leaving the box sends its text, which has to go first
  }

  // A box that opens on stored text is drawn empty for a moment. Writing then would replace that text.
  function filling() {
    const box = dialog()?.querySelector(`.st-key-first-box :is(${BOX})`);
    return box && box !== focused && !box.value;
  }

  function act() {
    const [first] = held, inProse = since(proseAt) < PROSE_PAUSE;
    const opens = !early && !inProse && OPENS.test(first) && shortcut(first)?.closest(":enabled");
    const words = !opens && (inProse || !IN_A_ROW.test(held) || ![...held].every(shortcut));
    if (!opens && !words && since(heldAt) < WORD_GAP) return;
    if (words && find(".st-key-note") && !find(NOTE)) return; // it is still being loaded
    if (words && find(NOTE)) {
      tab.note(held);
      held = "";
    } else if (words || (early && !MOVES_ON.test(first))) {
      ignore();
      if (words) proseAt = ignoredAt;
    } else {
      [held, early] = [held.slice(1), true];
      shortcut(first).closest("button").click();
    }
  }

  // Keys that waited were meant for the dialog, and those that went into its box after the answer came too late.
  function closed() {
    if (answer !== undefined && (held = focused.value.slice(answer.length) + held)) proseAt = performance.now();
    ignore();
    [entering, answer] = [false, undefined];
  }

  function advance() {
    if (open && !tab.dialog) closed();
    open = tab.dialog;
    if (entering && focused.isConnected) return (entering = false), main(focused)?.click(), focused.focus();
    if (escaped !== null && dialog()) return void (closing === dialog() || entering || find(CLOSE)?.click());
    if (filling()) return;
    // Each kind of box is loaded on first use, so they come in any order. A dialog with several names its first.
    const first = (dialog()?.querySelector(".st-key-first-box") ?? dialog())?.querySelector(BOX);
    if (first && first !== focused && dialog().querySelector(MAIN)) {
      focused = first; // the cursor stays in a box that was clicked sooner, or typed in before a reload
      const typedIn = [...dialog().querySelectorAll(BOX)].find((box) => keyOf(box) === tab.typed.typedIn());
      return hand((!held && dialog().querySelector(`:is(${BOX}, [role=combobox]):focus`)) || typedIn || first);
    }
    if (dialog() || escaped !== null) postponed = null;
    if (waiting() || tab.leaving || dialog()) return;
    if (postponed) return postponed.click(), void (postponed = null);
    replaces = false;
    if (escaped !== null) {
      if (document.activeElement.matches("input, textarea")) document.activeElement.blur();
      [held, early, escaped] = [escaped, false, null];
    }
    if (held) act();
  }

  function tick() {
    tab.typed.restore();
    tab.keepStep();
    advance();
    if (since(ignoredAt) > NOTICE) ignored = "";
    const shown = ignored ? `Ignored: ${ignored}` : held;
    if (echo.textContent !== shown) echo.textContent = shown;
  }

  function pressed(event) {
    tick();
    const { key } = event, target = document.activeElement.matches(NOTE) ? document.activeElement : event.composedPath()[0];
    const typing = key.length === 1 || key === "Enter" || key === "Backspace";
    const plus = (text) => (key === "Backspace" ? text.slice(0, -1) : text + key.replace("Enter", "\n"));
    if (composes(event)) return event.stopImmediatePropagation();
    if (key === "Enter" && !event.shiftKey && target === focused && target.matches("textarea"))
      return swallow(event), target.blur(), void (entering = !event.repeat);
    const selectsAll = (event.ctrlKey || event.metaKey) && key === "a" && !target.matches("input, textarea");
    if (selectsAll && !focused?.isConnected && (waiting() || dialog())) return swallow(event), void ([held, replaces] = ["", true]);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // Escape waits its turn too, for the dialog that is on its way.
    if (key === "Escape" && target.ariaExpanded !== "true") return (escaped = ""), (closing = null), tick();
    if (!typing) return;
    heldAt = performance.now();
    if (escaped !== null) return swallow(event), void (escaped = plus(escaped));
    if ((target.isContentEditable || target.matches("input, textarea, select")) && target.type !== "checkbox") {
      if (key === "Enter" && target.role === "spinbutton") target.blur(); // a date counts only once it is left
      const enters = key === "Enter" && !event.repeat && target.matches("input:not([role])");
      return void (enters && setTimeout(() => main(target)?.click()));
    }
    // Once a dialog's box is there, nothing has to wait for it, but for the key that came as it took the focus.
    const behind = entering || document.activeElement === focused;
    const waits = focused?.isConnected ? behind : waiting() || filling() || (dialog() && !target.matches("button, input"));
    // Space and Enter press the button that has the focus, but not as part of a sentence.
    if (!waits && !held && since(proseAt) > PROSE_PAUSE && (key.length > 1 || key === " ")) return;
    swallow(event);
    if (event.repeat) return;
    if (!held) early = Boolean(waits);
    held = plus(held);
    focused?.isConnected && !entering ? hand(focused) : tick();
  }

  function clicked(event) {
    const hit = (selector) => event.composedPath().find((part) => part.matches?.(selector));
    const button = hit('[data-testid="stButton"] button, button[data-event]');
    // The second half of a double click would land on whatever has taken the first one's place.
    const twice = event.detail && since(last.at) < DOUBLE_CLICK && isNear(event, last);
    if (twice && button) return swallow(event);
    if (hit(CLOSE)) (closing = dialog()), (escaped ??= "");
    const decides = event.detail && button && !MOVES_ON.test(button.querySelector("kbd")?.textContent ?? "");
    last = decides ? { at: performance.now(), x: event.x, y: event.y } : {};
    if (dialog() && button && focused?.isConnected) answer = hit(CLOSE) ? undefined : focused.value;
    if (dialog() || !button) return;
    // Until a click is answered, a second one is impatience. It would act on what comes next, unseen.
    if (button === unanswered && waiting() && tab.heard !== tab.asked) return event.stopImmediatePropagation();
    // While another address is on its way, they still belong to the one before.
    if (hit(OPENERS) && (tab.leaving || waiting())) return swallow(event), void (postponed = button);
    unanswered = button;
    tab.await();
  }

  // A click ends the keys that came before it.
  function pointed() {
    heldAt = proseAt = -Infinity;
    tick();
    postponed = null;
    if (!dialog()) escaped = null;
  }

  // A button may move as it is pressed, when the box that had the focus shrinks. It keeps a pointer that stays put.
  function hold(down) {
    const button = down.target.closest('[data-testid="stButton"] button:enabled');
    if (!button) return;
    button.setPointerCapture(down.pointerId);
    button.onpointermove = (move) => isNear(move, down) || button.releasePointerCapture(move.pointerId);
  }

  addEventListener("pointerdown", hold, true);
  addEventListener("keydown", pressed, true);
  addEventListener("click", clicked, true);
  addEventListener("pointerdown", pointed, true);
  setInterval(tick, 40);
}
