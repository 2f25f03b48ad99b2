// Markup whose links stay within the session. The server has escaped all text in it.
// A row or a card with a single link is that link all over.

const scroller = () => document.querySelector('[data-testid="stMain"]');

function placeKey() {
  const choices = new URLSearchParams(location.search);
  // Streamlit adds the word's own choices to this page's address as it leaves.
  for (const name of ["word", "period", "method", "align", "uses"]) choices.delete(name);
  choices.sort();
  return `semgraph-place:${location.pathname}?${choices}`;
}

// The page is drawn anew after Back, so the browser itself finds nothing to scroll.
function returnToPlace(root, tries = 120) {
  const top = Number(sessionStorage.getItem(placeKey()));
  if (!top) return;
  if (root.isConnected) scroller().scrollTop = top;
  // Once it is there, it is held for a few frames, while what lies above it takes its height.
  const left = Math.abs(scroller().scrollTop - top) < 2 ? Math.min(tries, 15) : tries;
  if (left > 1) requestAnimationFrame(() => returnToPlace(root, left - 1));
  else sessionStorage.removeItem(placeKey());
}

export default telling(function ({ data, parentElement, tell }) {
  const root = parentElement.querySelector(".sg-links") ?? document.createElement("div");
  root.className = "sg-links";
  if (root.markup !== data.markup) root.innerHTML = root.markup = data.markup;
  root.onclick = (event) => {
    const button = event.target.closest("button");
    if (button) return tell("press", { ...button.dataset });
    const link = event.target.closest("tr, article")?.querySelector("a");
    const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!link || elsewhere || !getSelection().isCollapsed) return;
    event.preventDefault();
    if (data.keeps_place) sessionStorage.setItem(placeKey(), scroller().scrollTop);
    root.leaving = true;
    tell("follow", Object.fromEntries(new URL(link.href).searchParams));
  };
  if (!root.isConnected) parentElement.appendChild(root);
  if (data.keeps_place && !root.leaving) returnToPlace(root);
});
