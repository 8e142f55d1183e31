// The commands that the server has not yet confirmed. They outlast a reload, a sleep and a lost network, and each has
// an id, so sending one again does no harm.

import { ask, data, newId, pause, Refused } from "./common.js";

const KEY = `ulti pad ${data.id}`;
const screen = (sessionStorage.screen ??= newId());
const read = () => JSON.parse(localStorage.getItem(KEY) ?? "[]");
const write = (commands) => (commands.length ? localStorage.setItem(KEY, JSON.stringify(commands)) : localStorage.removeItem(KEY));

export const pad = { state: data.state, isOffline: false, refusal: "", onchange() {} };
export const waiting = () => read().filter((command) => !pad.state.done.includes(command.id));
// The deals that other screens have added since a version. A deal's `added` is the version before it, and its screen.
export const missedSince = (version) => pad.state.deals.filter(({ added }) => added && added[0] >= version && added[1] !== screen);
let wake = () => {};

function change(edit) {
  write(edit(waiting()));
  pad.onchange();
  wake();
}

const stamped = (command) => ({ version: pad.state.version, ...command, id: newId(), screen });
export const send = (command) => change((commands) => [...commands, stamped(command)]);
export const drop = ({ id }) => change((commands) => commands.filter((each) => each.id !== id));
// Drop a deal that another screen has saved too. The deals behind it have then missed one fewer.
export function dropAsSame(command) {
  const first = missedSince(command.version).find((each) => !each.is_removed);
  const caughtUp = (each) => (first && each.verb === "add" ? { ...each, version: Math.max(each.version, first.added[0] + 1) } : each);
  change((commands) => commands.filter((each) => each.id !== command.id).map(caughtUp));
}
// The scorer has looked at the score as it is now, and wants this all the same; perhaps after another command.
export const insist = ({ id }, ...first) =>
  change((commands) => commands.flatMap((each) => (each.id === id ? [...first, each].map((one) => stamped({ ...one, version: pad.state.version, problem: "" })) : each)));

async function exchange() {
  const [next] = waiting();
  if (!next || next.problem) return ask(`/pad/${data.id}/state?has=${pad.state.stamp}`);
  const answer = await ask(`/pad/${data.id}`, next, next.verb === "finish" ? 60 : 5).catch((problem) => {
    if (problem instanceof Refused && problem.status !== 403) return { problem: problem.message };
    throw problem;
  });
  const { problem, is_overtaken } = answer;
  write(read().flatMap((each) => (each.id !== next.id ? each : problem ? { ...each, problem, is_overtaken } : [])));
  return answer;
}

export async function keepInStep() {
  const seen = () => JSON.stringify([pad.state.stamp, pad.isOffline, pad.refusal, waiting()]);
  addEventListener("online", () => wake());
  document.addEventListener("visibilitychange", () => wake());
  for (let drawn = seen(); ; ) {
    try {
      Object.assign(pad, { state: (await exchange()).state ?? pad.state, isOffline: false, refusal: "" });
    } catch (problem) {
      Object.assign(pad, { isOffline: !(problem instanceof Refused), refusal: problem instanceof Refused && problem.status });
    }
    if (drawn !== (drawn = seen())) pad.onchange();
    const [next] = waiting();
    if (!next || next.problem || pad.isOffline || pad.refusal) await Promise.race([pause(0.8), new Promise((done) => (wake = done))]);
  }
}
