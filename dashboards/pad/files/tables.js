// Seat a new table. Nothing leaves the phone until it begins, so other tables cannot disturb it.

import { ask, button, data, newId, Refused, say, show } from "./common.js";

const [form, box, problem] = ["new", "name", "problem"].map((id) => document.getElementById(id));
const same = (one, other) => one.toLowerCase() === other.toLowerCase();
let players = [];
let sent = {};

function seat(typed) {
  const name = typed.trim().replace(/\s+/g, " ").normalize();
  if (name && players.length < data.most && !players.some((each) => same(each, name))) {
    players.push(data.members.find((each) => same(each, name)) ?? name);
  }
  box.value = "";
  draw();
}

function draw() {
  const unseat = (name) => ((players = players.filter((each) => each !== name)), draw());
  const offered = data.members.filter((name) => !players.includes(name) && name.toLowerCase().includes(box.value.trim().toLowerCase()));
  show("seated", players.map((name, place) => button(`${place + 1}. ${name} ✕`, () => unseat(name), true)));
  show("members", offered.slice(0, 40).map((name) => button(name, () => seat(name))));
  document.getElementById("begin").disabled = players.length + Boolean(box.value.trim()) < 3;
}

box.oninput = draw;
box.onkeydown = (event) => event.key === "Enter" && (event.preventDefault(), seat(box.value));
document.getElementById("seat").onclick = () => seat(box.value);
form.onsubmit = async (event) => {
  event.preventDefault();
  seat(box.value);
  const table = { players, ...Object.fromEntries(new FormData(form)) };
  // The same table keeps its id, so a second tap or a retry begins it only once.
  if (sent.table !== JSON.stringify(table)) sent = { table: JSON.stringify(table), id: newId() };
  try {
    await ask("/pad", { ...table, id: sent.id }, 60);
    location.assign(`/pad/${sent.id}?lang=${document.documentElement.lang}`);
  } catch (cause) {
    Object.assign(problem, { hidden: false, textContent: cause instanceof Refused ? cause.message : say("unreachable") });
  }
};
draw();
