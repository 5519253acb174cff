// Short messages in the corner.
let timer;

export function toast(text, millis = 3000) {
  show("toast", text);
  clearTimeout(timer);
  timer = setTimeout(() => show("toast", ""), millis);
}

/** Says that the page is out of date; or, with no text, no longer. */
export function stale(text) {
  show("stale", text);
}

function show(id, text) {
  const notice = document.getElementById(id);
  if (notice.textContent !== text) notice.textContent = text;
  notice.hidden = !text;
}
