// Where the reader was in each list, since every view is built afresh.
// A place is held by the element with `data-place` that last had the focus, so new rows above it don't move it.

const places = new Map();
const find = (name) => name && document.querySelector(`[data-place="${CSS.escape(name)}"]`);
// A narrow screen shows an open turn in place of its list.
const isListHidden = () => document.querySelector(".list")?.offsetParent === null;
let shown = null;

history.scrollRestoration = "manual";

export function leave() {
  if (!shown || isListHidden()) return;
  const focused = document.activeElement;
  const name = (!focused.closest(".detail") && focused.dataset.place) || places.get(shown)?.name;
  places.set(shown, { name, top: find(name)?.getBoundingClientRect().top, y: scrollY });
}

// `list` is the address without any open turn, or null if the view failed.
export function arrive(list) {
  // Only an entry of the history that has been shown before has a state.
  if (list !== shown && !history.state) places.delete(list);
  history.replaceState("seen", "");
  shown = list;
  const place = (!isListHidden() && places.get(list)) || { y: 0 };
  const held = find(place.name);
  scrollTo(0, held && place.top != null ? scrollY + held.getBoundingClientRect().top - place.top : place.y);
  (document.querySelector("[data-focus]") ?? held)?.focus({ preventScroll: true });
}
