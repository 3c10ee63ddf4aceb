// A browser tab: what it asks the server, and what it keeps through a reload or a lost connection. Either starts
// a new session, which the tab tells whose work to take over. `session.py` puts the other scripts before this one.

const IDLE = '[data-test-script-state="notRunning"]';
const CONNECTED = '[data-test-connection-state="CONNECTED"]';
const LONGEST_WAIT = 20000; // ms: an answer that was lost does not lock the keyboard
const ASK_AGAIN = 3000; // ms
const JUST_LEFT = 2000; // ms

function picksADraft({ key, target }) {
  const box = document.activeElement;
  const option = key === "Enter" ? box.ariaActiveDescendantElement : !key && target.closest?.("[role=option]");
  return box.closest('[class*="st-key-queue-draft"]') && option && option.ariaSelected !== "true";
}

function install(who) {
  // Only a page that is going stores anything, so a copy of an open tab starts afresh.
  const place = `regrade.${who}`, stored = JSON.parse(sessionStorage[place] ?? "{}");
  const tab = { id: stored.id, outbox: stored.outbox ?? [], steps: new Map(stored.steps), typed: keepTyped(stored.typed, stored.typedIn), asked: null, leaving: 0, clicks: new Map() };
  let until = 0, sentAt, movedIn, leftAt = -Infinity;

  const send = () => ((sentAt = performance.now()), tab.send({ mark: tab.asked, earlier: tab.id, notes: tab.outbox }));
  tab.ask = () => ((tab.asked = Math.random()), send());
  tab.await = () => ((until = performance.now() + LONGEST_WAIT), tab.ask());
  tab.waiting = () => {
    if (tab.heard === tab.asked && tab.run !== movedIn && find(IDLE)) until = 0;
    // A server that is still at work has lost no answer.
    if (performance.now() < until && find(CONNECTED) && !find(IDLE)) until = performance.now() + LONGEST_WAIT;
    return !tab.known || performance.now() < until;
  };
  // Not under a dialog, which Streamlit would take down and put up again, with its cursor and open list lost.
  tab.redraw = () => !tab.dialog && find(IDLE) && tab.heard === tab.asked && !tab.waiting() && !tab.leaving && tab.ask();
  // A box sends its text when it is left, as by a click on a link. A change of page would drop what is on its way.
  // Streamlit follows the history's own event. st.switch_page would leave two entries in it, and break Back.
  tab.visit = async (address, how = "pushState") => {
    if (performance.now() - leftAt < JUST_LEFT) tab.await();
    tab.leaving += 1;
    while (tab.waiting()) await new Promise((resume) => setTimeout(resume, 15));
    tab.leaving -= 1;
    history[how](history.state, "", address);
    dispatchEvent(new PopStateEvent("popstate"));
  };

  addEventListener("focusout", (event) => event.target.matches?.("input, textarea") && (leftAt = performance.now()), true);
  // Until another address has been answered, the buttons on screen belong to the one before.
  // It is not asked about: a second message would carry the old page's inputs to the new one.
  const moved = () => ((movedIn = tab.run), (until = performance.now() + LONGEST_WAIT));
  addEventListener("popstate", (event) => event.state?.picked || moved());
  for (const kind of ["pointerup", "keydown"]) addEventListener(kind, (event) => picksADraft(event) && moved(), true);
  addEventListener("pageshow", () => delete sessionStorage[place]);
  addEventListener("pagehide", () => {
    sessionStorage[place] = JSON.stringify({ id: tab.id, outbox: tab.outbox, steps: [...tab.steps], typed: tab.typed.all(), typedIn: tab.typed.typedIn() });
  });
  delete sessionStorage[place];
  // Streamlit leaves the old page on screen, though a new session knows none of its buttons.
  const connection = { subtree: true, attributeFilter: ["data-test-connection-state"] };
  new MutationObserver(() => find(CONNECTED) && tab.await()).observe(document.body, connection);
  setInterval(async () => {
    if (find(CONNECTED)) {
      if (find(IDLE) && tab.heard !== tab.asked && performance.now() - sentAt > ASK_AGAIN) send();
      // The server hangs up on a login that has ended, and a reload then asks for a new one.
    } else if ((await fetch("/_stcore/health").catch(() => ({}))).status === 401) location.reload();
  }, 1000);
  writeNotes(tab);
  useKeys(tab);
  return tab;
}

export default function ({ data, setTriggerValue }) {
  const tab = (window.regradeTab ??= install(data.who));
  Object.assign(tab, { known: data.id, heard: data.heard, dialog: data.dialog, run: data.run });
  tab.send = (message) => setTriggerValue("asked", message);
  if (!data.id) return void tab.ask();
  if (data.anew && data.id !== tab.id) tab.typed.keepOnlyNotes();
  if (data.heard === tab.asked) (tab.outbox = []), tab.clicks.clear();
  tab.id = data.id;
  if (data.going && data.going.at !== tab.went) {
    tab.went = data.going.at;
    const stayed = !tab.leaving && location.pathname.endsWith(data.going.from);
    if (stayed && !tab.isWriting()) tab.visit(data.going.to, location.pathname === "/" ? "replaceState" : "pushState");
  }
}
