// What Streamlit does not do by itself: learn of new results, keep Back to one press, and close a phone's sidebar.

function once() {
  // Streamlit adds a step to the history for every change to the address. One tap should make one step.
  const push = history.pushState.bind(history);
  let hasActed = false;
  for (const event of ["pointerup", "keydown"]) addEventListener(event, () => (hasActed = true), true);
  addEventListener("popstate", () => (hasActed = false));
  history.pushState = (...step) => {
    if (hasActed) push(...step);
    else history.replaceState(...step);
    hasActed = false;
  };
  addEventListener("click", ({ target }) => {
    if (innerWidth >= 768 || !target.closest('[data-testid="stSidebarNavLink"]')) return;
    setTimeout(() => document.querySelector('[data-testid="stSidebar"][data-collapsed="false"] [data-testid="stSidebarCollapseButton"] button')?.click(), 50);
  }, true);
  // A table that is wider than the screen says so, until it has been scrolled to its end.
  const mark = (box) => box.parentElement.classList.toggle("has-more", box.scrollLeft + box.clientWidth < box.scrollWidth - 4);
  addEventListener("scroll", ({ target }) => target.matches?.(".scroll") && mark(target), true);
  setInterval(() => document.querySelectorAll(".scroll").forEach(mark), 500);

  const live = {};
  setInterval(async () => {
    const answer = document.hidden || (await fetch("changes").catch(() => null));
    if (answer?.status === 403) return location.reload(); // the invitation has ended
    const now = live.watches && answer?.ok && (await answer.json().catch(() => ({})))[live.watches];
    const isBusy = document.querySelector('[data-test-script-state="running"]') || document.activeElement.matches("input:not([type=radio], [type=checkbox]), textarea");
    if (now && now !== live.seen && !isBusy) live.tell("changed", (live.seen = now));
  }, 2000);
  return live;
}

export default function ({ data, setTriggerValue }) {
  Object.assign((window.ultiLive ??= once()), data, { tell: setTriggerValue });
  if (data.cookie) document.cookie = `${data.cookie}; max-age=31536000; path=/; samesite=strict`;
}
