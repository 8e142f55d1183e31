// What the pad's pages share. Names go in as text nodes, never as markup.

export const data = JSON.parse(document.getElementById("data")?.textContent ?? "{}");
export const say = (key, values = {}) => data.texts[key].replace(/{(\w+)}/g, (_, name) => values[name]);
export const signed = (points) => (points > 0 ? `+${points}` : points < 0 ? `−${-points}` : "0");
export const pause = (seconds) => new Promise((done) => setTimeout(done, seconds * 1000));

// These sort by age. `crypto.randomUUID` needs HTTPS, which a club's network does not have.
export const newId = () => Date.now().toString(16).padStart(12, "0") + [...crypto.getRandomValues(new Uint32Array(2))].map((each) => each.toString(16)).join("");

export function tag(name, properties, ...content) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...content.flat(Infinity).filter((each) => each || each === 0));
  return element;
}

export function button(label, onclick, pressed, className = "") {
  const element = tag("button", { type: "button", onclick, className }, label);
  if (pressed !== undefined) element.setAttribute("aria-pressed", Boolean(pressed));
  return element;
}

export const show = (id, ...content) => document.getElementById(id).replaceChildren(...content.flat(Infinity).filter(Boolean));

export class Refused extends Error {}

// Throws `Refused` if the server says no, and another error if it cannot be reached.
export async function ask(path, body, seconds = 4) {
  const address = `${path}${path.includes("?") ? "&" : "?"}lang=${document.documentElement.lang}`;
  const sending = body && { method: "POST", body: JSON.stringify(body) };
  const answer = await fetch(address, { ...sending, signal: AbortSignal.timeout(seconds * 1000) });
  if (answer.ok) return answer.json();
  if (answer.status >= 500) throw new Error(answer.statusText);
  throw Object.assign(new Refused(await answer.text()), { status: answer.status });
}
