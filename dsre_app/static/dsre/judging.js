// Timing, failed submits and large bags, for the desk and the discussion pages.

let shownAt = performance.now();
let marked = document.querySelector("[name=support]:checked");

document.addEventListener("htmx:afterSwap", () => {
  shownAt = performance.now();
  marked = document.querySelector("[name=support]:checked");
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb !== "post") return;
  detail.parameters.milliseconds = Math.round(performance.now() - shownAt);
});

document.addEventListener("htmx:afterRequest", ({ detail: { successful, xhr, requestConfig } }) => {
  const failure = document.querySelector("[data-failure]");
  if (successful || !failure) return;
  let cause = "The server could not be reached or failed. Try again.";
  if (xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) cause = xhr.responseText;
  else if (xhr.status === 403) cause = "Your sign-in has changed.";
  else if (xhr.status === 404) cause = "You no longer have a part in this study.";
  failure.textContent = `${requestConfig.verb === "post" ? "Not saved. " : ""}${cause} `;
  failure.append(Object.assign(document.createElement("a"), { href: "", textContent: "Reload" }));
  failure.hidden = false;
});

// The mark is optional, so choosing the marked sentence again removes it.
document.addEventListener("click", ({ target }) => {
  if (target.name !== "support") return;
  target.checked = target !== marked;
  marked = target.checked ? target : null;
});

document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-filter]")) return;
  const wanted = target.value.trim().toLowerCase();
  const sentences = [...document.querySelectorAll(".bag li")];
  for (const each of sentences) each.hidden = !each.textContent.toLowerCase().includes(wanted);
  const shown = sentences.filter((each) => !each.hidden).length;
  target.nextElementSibling.value = wanted && `${shown} of ${sentences.length} shown`;
});
