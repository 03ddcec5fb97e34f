// Single-key shortcuts: a key presses, or focuses, the control whose data-key names it.

// Speech input and some screen readers send letters, so the keys can be switched off.
const keysOn = () => localStorage.getItem("keys") !== "off";

document.addEventListener("beforetoggle", ({ target }) => {
  if (target.id === "help") target.querySelector("#keys-on").checked = keysOn();
}, true);

document.addEventListener("change", ({ target }) => {
  if (target.id === "keys-on") localStorage.setItem("keys", target.checked ? "on" : "off");
});

const TEXT_FIELDS = "textarea, input[type=search]";
const STEPS = { j: 1, k: -1 };

// J and K walk a list of rows, or the sentences of a bag.
function step(by) {
  const stops = [...document.querySelectorAll("[data-row], li:not([hidden]) [name=support]")];
  const at = stops.findIndex((stop) => stop.checked || stop.matches("[data-row]:focus"));
  const stop = stops[Math.max(0, Math.min(at + by, stops.length - 1))];
  if (!stop) return;
  if (stop.name && !stop.checked) stop.click();
  stop.focus({ preventScroll: true });
  stop.closest("li").scrollIntoView({ block: "center" });
}

function controlFor(key, shifted) {
  const named = (name) => document.querySelector(`[data-key="${CSS.escape(name)}"]`);
  const sentence = /^[1-9]$/.test(key) && document.querySelector(`[name=support][value="${key}"]`);
  return sentence || (shifted && named(`shift+${key}`)) || named(key);
}

document.addEventListener("keydown", (event) => {
  // On a layout without Latin letters, a key goes by its place.
  const placed = /^\p{L}$/u.test(event.key) && !/[a-z]/i.test(event.key);
  const key = (placed ? event.code.replace("Key", "") : event.key).toLowerCase();
  // Enter on a marked sentence would press the form's first button, which is Yes.
  if (key === "enter" && event.target.name === "support") return event.preventDefault();
  if (event.target.matches(TEXT_FIELDS)) {
    if (key !== "escape") return;
    event.preventDefault(); // It would empty a search field.
    return event.target.blur();
  }
  if (!keysOn() || event.ctrlKey || event.metaKey || event.altKey) return;
  // Behind the help, a key would answer an item that is out of sight.
  if (document.querySelector("#help:popover-open") && key !== "?") return;
  if (Object.hasOwn(STEPS, key)) return step(STEPS[key]);
  const control = controlFor(key, event.shiftKey);
  if (!control) return;
  event.preventDefault();
  // A key held down must not answer items that nobody has read.
  if (!event.repeat) control.matches(TEXT_FIELDS) ? control.focus() : control.click();
});
