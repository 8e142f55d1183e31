// Shows the server's markup, and sends it the clicks on buttons. A click is sent again with every later one until
// the server has counted it, so none is lost when Streamlit drops a run for a newer one.

// Patching keeps the focus, open folds, running animations and a press that has not yet become a click.
function patch(shown, wanted) {
  const nodes = [...wanted.childNodes];
  while (shown.childNodes.length > nodes.length) shown.lastChild.remove();
  nodes.forEach((node, place) => {
    const old = shown.childNodes[place];
    if (!old) shown.append(node);
    else if (old.isEqualNode(node)) return;
    else if (!node.tagName || old.tagName !== node.tagName || old.dataset.key !== node.dataset.key) old.replaceWith(node);
    else {
      for (const name of old.getAttributeNames()) if (name !== "open" && !node.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of node.attributes) if (name !== "open") old.setAttribute(name, value);
      patch(old, node);
    }
  });
}

window.onkeydown = ({ key, target, altKey }) => {
  const arrow = { ArrowLeft: ".left-arrow", ArrowRight: ".right-arrow" }[key];
  if (arrow && !altKey && !target.closest("input, textarea, [role=slider]")) document.querySelector(arrow)?.click();
};

export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".clickable") ?? parentElement.appendChild(document.createElement("div"));
  root.className = "clickable";
  root.waiting = (root.waiting ?? []).filter((click) => click.number > data.counted);

  function send(value) {
    const number = (root.waiting.at(-1)?.number ?? data.counted) + 1;
    root.waiting.push({ number, value, moment: root.moment });
    root.setAttribute("aria-busy", true);
    setStateValue("clicks", [...root.waiting]);
  }
  root.onchange = ({ target }) => send(`${target.name} ${target.value}`);
  root.onclick = ({ target, detail, pointerType, timeStamp, clientX, clientY }) => {
    const button = target.closest("button[value]");
    const pressed = button?.getAttribute("aria-pressed");
    // Where moves count, the second half of a double click must not make another.
    if (!button || (data.moment && !pressed && detail > 1)) return;
    // A slow double tap has no `detail`, and its second half lands on the card that has moved into the first one's place.
    const last = root.lastTap;
    if (data.moment && !pressed && pointerType === "touch" && button.matches(".card")) {
      if (last && timeStamp - last.timeStamp < 800 && Math.hypot(clientX - last.clientX, clientY - last.clientY) < 20) return;
      root.lastTap = { timeStamp, clientX, clientY };
    }
    if (pressed) button.setAttribute("aria-pressed", pressed === "false");
    else button.classList.add("sent");
    send(button.value);
  };
  if (root.waiting.length) return; // this markup does not know of the latest click yet

  const hadFocus = root.contains(document.activeElement);
  const wanted = document.createElement("template");
  wanted.innerHTML = data.markup;
  patch(root, wanted.content);
  // On a phone the buttons lie below the table, where the answer to them appears.
  if (root.moment && root.moment !== data.moment) root.querySelector(".felt")?.scrollIntoView({ block: "nearest" });
  root.moment = data.moment;
  root.removeAttribute("aria-busy");
  if (hadFocus && !(root.contains(document.activeElement) && !document.activeElement.disabled)) {
    root.querySelector("button[value]:enabled")?.focus({ preventScroll: true });
  }
}
