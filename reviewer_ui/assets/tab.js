// A browser tab: what it asks the server, and what it keeps through a reload or a lost connection. Either starts
// a new session, which the tab tells whose work to take over. `session.py` puts the other scripts before this one.

const IDLE = '[data-test-script-state="notRunning"]';
const LONGEST_WAIT = 20000; // ms: an answer that was lost does not lock the keyboard
const JUST_LEFT = 2000; // ms

function install(who) {
  // Only a page that is going stores anything, so a copy of an open tab starts afresh.
  const place = `regrade.${who}`, stored = JSON.parse(sessionStorage[place] ?? "{}");
  const tab = { id: stored.id, outbox: stored.outbox ?? [], typed: keepTyped(stored.typed), asked: null };
  let until = 0, leftAt = -Infinity;

  tab.ask = () => tab.send({ mark: (tab.asked = Math.random()), earlier: tab.id, notes: tab.outbox });
  tab.await = () => ((until = performance.now() + LONGEST_WAIT), tab.ask());
  tab.waiting = () => {
    if (tab.heard === tab.asked && find(IDLE)) until = 0;
    return performance.now() < until;
  };
  // A box sends its text when it is left, as by a click on a link. A change of page would drop what is on its way.
  tab.delivered = async () => {
    if (performance.now() - leftAt < JUST_LEFT) tab.await();
    while (tab.waiting()) await new Promise((resume) => setTimeout(resume, 15));
  };

  addEventListener("focusout", (event) => event.target.matches?.("input, textarea") && (leftAt = performance.now()), true);
  addEventListener("pageshow", () => delete sessionStorage[place]);
  addEventListener("pagehide", () => {
    sessionStorage[place] = JSON.stringify({ id: tab.id, outbox: tab.outbox, typed: tab.typed.all() });
  });
  delete sessionStorage[place];
  setInterval(async () => {
    if (find('[data-test-connection-state="CONNECTED"]')) {
      if (find(IDLE) && (!tab.known || tab.outbox.length)) tab.ask();
      // The server hangs up on a login that has ended, and a reload then asks for a new one.
    } else if ((await fetch("/_stcore/health").catch(() => ({}))).status === 401) location.reload();
  }, 1000);
  writeNotes(tab);
  useKeys(tab);
  return tab;
}

export default function ({ data, setTriggerValue }) {
  const tab = (window.regradeTab ??= install(data.who));
  Object.assign(tab, { known: data.id, heard: data.heard, send: (message) => setTriggerValue("asked", message) });
  if (!data.id) return void tab.ask();
  if (data.anew && data.id !== tab.id) tab.typed.keepOnlyNotes();
  if (data.heard === tab.asked) tab.outbox = [];
  tab.id = data.id;
}
