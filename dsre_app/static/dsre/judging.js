// Keys, timing and failed submits, for the desk and the discussion pages.

let shownAt = performance.now();
document.addEventListener("htmx:afterSwap", () => (shownAt = performance.now()));

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.parameters.milliseconds = Math.round(performance.now() - shownAt);
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches("textarea")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  // A key held down must not answer items that nobody has read.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!control) return;
  event.preventDefault();
  control.matches("textarea") ? control.focus() : control.click();
});

document.addEventListener("htmx:afterRequest", ({ detail: { successful, xhr } }) => {
  const failure = document.querySelector("[data-failure]");
  if (successful || !failure) return;
  if (xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) {
    failure.textContent = `Not saved. ${xhr.responseText} `;
  } else if (xhr.status === 403) {
    failure.textContent = "Not saved: your sign-in has changed. ";
  } else {
    failure.textContent = "Not saved: the server could not be reached or failed. Try again. ";
  }
  failure.append(Object.assign(document.createElement("a"), { href: "", textContent: "Reload" }));
  failure.hidden = false;
});
