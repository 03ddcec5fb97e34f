// A token or a link is there to be copied whole.
document.addEventListener("focusin", ({ target }) => {
  if (target.matches("[data-select]")) target.select();
});
