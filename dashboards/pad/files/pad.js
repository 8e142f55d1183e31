// One table's score pad: the totals, the form, the deals, and the end.

import { button, data, say, show, signed, tag } from "./common.js";
import { blank, draftOf, drawForm, inWords, isBegun, sittersOf, story } from "./form.js";
import { drop, dropAsSame, insist, keepInStep, missedSince, pad, send, waiting } from "./outbox.js";

const { players } = data;
const DRAFT = `ulti draft ${data.id}`;
// `version` is that of the score when the scorer began on this deal, and `number` the deal's place if it is being mended.
let work = JSON.parse(sessionStorage.getItem(DRAFT)) ?? { draft: blank() };
let formShown, asking;

function setWork(changed, redraws = true) {
  sessionStorage.setItem(DRAFT, JSON.stringify((work = changed)));
  if (redraws) draw(true);
}

// The second half of a double tap would land on whatever takes a button's place.
function ignoreSecondTap() {
  document.body.style.pointerEvents = "none";
  setTimeout(() => (document.body.style.pointerEvents = ""), 400);
}

const unsent = () => waiting().filter((each) => each.verb === "add");
const counted = () => [...pad.state.deals.filter((each) => !each.is_removed), ...unsent()].map((each) => each.row);
const isMending = () => work.number !== undefined;
// The deals that count are numbered without gaps, as on paper.
const shownNumber = (place) => pad.state.deals.slice(0, place).filter((each) => !each.is_removed).length + 1;

// The turn to sit out moves on from the last deal that counts, whichever has been mended or removed.
function nextSitters() {
  const last = counted().at(-1);
  const before = last ? sittersOf(last) : players.slice(2, -1);
  return players.filter((_, place) => before.includes(players.at(place - 1)));
}

function drawDeal(isForced) {
  const own = isMending() ? pad.state.deals[work.number].row : null;
  const boards = data.boards.filter((board) => !counted().some((row) => row !== own && row.fields.board === String(board)));
  const usual = { sitters: work.draft.sitters ?? nextSitters(), board: work.draft.board ?? boards[0] };
  const isFull = !isMending() && data.boards.length > 0 && !boards.length;
  const isShown = data.may_score && pad.state.status === "open" && !pad.refusal && !isFull;
  const number = isMending() ? shownNumber(work.number) : counted().length + 1;
  // News from other phones must not take the keyboard away from somebody who is typing.
  if (formShown === (formShown = JSON.stringify([isShown, isMending() && number, isBegun(work.draft) || [usual, number]])) && !isForced) return;
  if (!isShown) return show("form");
  const draft = { ...work.draft, ...usual };
  const finishWith = (command) => {
    const { version, number } = work;
    ignoreSecondTap();
    setWork(work.paused ?? { draft: blank() }, false);
    if (command) send({ ...command, version, number });
    draw(true);
  };
  drawForm(draft, {
    heading: say(isMending() ? "mending" : "deal", { number }),
    boards,
    change: (changes, redraws) => setWork({ version: pad.state.version, ...work, draft: { ...draft, ...changes } }, redraws),
    save: (row) => row && isBegun(work.draft) && finishWith({ verb: isMending() ? "mend" : "add", row }),
    extras: [
      (isMending() || isBegun(draft)) && button(say("cancel"), () => finishWith()),
      isMending() && button(say("remove"), () => finishWith({ verb: "remove" })),
    ],
  });
}

function alertFor(command) {
  const what = command.row ? story(command.row).join(" ") : say(command.verb);
  const own = pad.state.deals[command.number];
  const rivals = own ? [own] : missedSince(command.version).filter((each) => !each.is_removed);
  const others = rivals.map((each) => tag("p", {}, each.is_removed ? say("now_removed") : say(own ? "now_reads" : "latest", { deal: `${story(each.row).join(" ").trim()} (${inWords(each.points)})` })));
  const way = { stored: "reopen", discarded: "bring_back" }[pad.state.status];
  return tag("div", { className: "warning", role: "alert", onclick: ignoreSecondTap },
    tag("p", {}, command.problem), tag("p", {}, tag("b", {}, say("yours", { deal: what }))), command.is_overtaken && others,
    tag("div", { className: "chips" },
      command.row && way ? button(say(`${way}_and_save`), () => insist(command, { verb: way })) : button(say(!command.is_overtaken ? "retry" : command.verb === "add" ? "different" : "anyway"), () => insist(command)),
      command.is_overtaken && command.verb === "add" ? button(say("same"), () => dropAsSame(command)) : button(say("forget"), () => drop(command)),
    ),
  );
}

function drawAlerts() {
  const [commands, warn] = [waiting(), (text) => tag("p", { className: "warning" }, text)];
  const latest = !isMending() && isBegun(work.draft) && missedSince(work.version).findLast((each) => !each.is_removed);
  show("alerts",
    pad.refusal && warn(say(pad.refusal === 403 ? "shut_out" : "gone", { count: commands.length })),
    pad.isOffline && warn(say("offline", { count: commands.length })),
    latest && warn(say("meanwhile", { deal: `${story(latest.row)[0]} (${inWords(latest.points)})` })),
    commands[0]?.problem && alertFor(commands[0]),
    commands[0]?.problem && commands.length > 1 && warn(say("behind_question", { count: commands.length - 1 })),
  );
}

function drawDeals() {
  const mayChange = data.may_score && pad.state.status === "open";
  const line = (number, row, points, kind, control) => {
    const [what, details] = story(row);
    const cells = players.map((name) => tag("td", {}, !points ? "…" : name in points && !sittersOf(row).includes(name) ? signed(points[name]) : ""));
    const board = row.fields.board && say("board", { number: row.fields.board });
    return tag("tr", { className: kind }, tag("td", { className: "name" }, kind === "removed" ? what : `${number}. ${what}`, tag("small", {}, [board, details].filter(Boolean).join(" · "))), cells, tag("td", {}, control));
  };
  const lines = pad.state.deals.map((deal, number) => {
    const mend = () => (setWork({ draft: draftOf(deal), number, version: pad.state.version, paused: isMending() ? work.paused : work }), scrollTo(0, 0));
    const control = deal.is_removed ? button("↺", () => waiting().length || send({ verb: "restore", number })) : button("✎", mend);
    control.ariaLabel = say(deal.is_removed ? "restore" : "mend", { number: shownNumber(number) });
    return line(shownNumber(number), deal.row, deal.points, deal.is_removed ? "removed" : "", mayChange && control);
  });
  lines.push(...unsent().map((each, place) => line(shownNumber(lines.length) + place, each.row, null, "waiting")));
  const heads = tag("tr", {}, tag("th"), players.map((name) => tag("th", {}, name)), tag("th"));
  show("deals", lines.length > 0 && tag("div", { style: "overflow-x: auto" }, tag("table", {}, heads, lines.reverse())));
}

// Ending and throwing away each take a second tap, on another button.
function drawEnding() {
  const { status, standings, payments, is_held, is_corrected } = pad.state;
  const once = (verb) => () => ((asking = null), waiting().some((each) => each.verb === verb) || send({ verb }));
  const askFirst = (verb) => button(say(verb), () => ((asking = verb), drawEnding()));
  const places = standings?.map(([place, name, total, money]) => tag("tr", {}, tag("td", {}, place), tag("td", { className: "name" }, name), tag("td", {}, signed(total)), tag("td", {}, money)));
  const isDue = data.deals_due && counted().length >= data.deals_due;
  const open = () => asking
    ? tag("div", { className: "warning" }, tag("p", {}, say(`${asking}_question`, { count: counted().length })), tag("div", { className: "chips" }, button(say("not_yet"), () => ((asking = null), drawEnding())), button(say(`${asking}_yes`), once(asking))))
    : [isDue > 0 && tag("p", {}, say("all_played")), tag("div", { className: "chips" }, counted().length > 0 && askFirst("finish"), pad.state.may_discard && askFirst("discard"))];
  if (status === "open") return show("ending", data.may_score && open());
  show("ending");
  show("form", tag("div", { className: "box", id: "result" },
    tag("h2", {}, say(status)),
    is_held && tag("p", { className: "warning" }, say("held")),
    is_corrected && tag("p", {}, say("corrected")),
    places && tag("table", {}, places),
    payments?.map((text) => tag("p", {}, text)),
    data.may_score && !is_corrected && tag("div", { className: "chips" }, status === "stored" ? button(say("reopen"), once("reopen")) : button(say("bring_back"), once("bring_back"))),
  ));
}

function draw(isForced = false) {
  show("totals", players.map((name) => tag("div", {}, name, tag("b", {}, signed(pad.state.totals[name])))));
  drawAlerts();
  drawDeal(isForced);
  drawDeals();
  drawEnding();
  if (pad.state.is_corrected) ["totals", "deals"].forEach((id) => show(id));
  if (pad.refusal === 403) ["totals", "form", "deals", "ending"].forEach((id) => show(id));
}

pad.onchange = draw;
draw(true);
keepInStep();
