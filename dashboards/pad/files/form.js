// The questions about one deal. The answers become the words of a sheet's row, and the server works out the points.

import { ask, button, data, say, show, signed, tag } from "./common.js";

const { players, form: rules } = data;
export const term = (name) => rules.terms[name] ?? name;
export const inWords = (points) => players.filter((name) => name in points).map((name) => `${name} ${signed(points[name])}`).join(", ");
const toggled = (list, item) => (list.includes(item) ? list.filter((each) => each !== item) : [...list, item]);
const contractOf = (draft) => rules.contracts.find((each) => each.name === draft.contract);
const playing = (draft) => players.filter((name) => !draft.sitters.includes(name));
const defenders = (draft) => playing(draft).filter((name) => name !== draft.declarer);
// The rules name a defender by a stand-in.
const named = (words, draft) => words.replace(/(?<=: ?)\w+$/, (who) => defenders(draft)[rules.defenders.indexOf(who)] ?? who);

export const blank = () => ({ sitters: null, board: null, declarer: "", contract: "", failed: [], kontras: {}, silent: [], points: {} });
export const isBegun = (draft) => Boolean(draft.declarer || draft.contract || Object.keys(draft.points).length);

export function sittersOf(row) {
  const text = row.fields.sitter ?? "";
  return players.filter((name) => text === name || text.split("; ").includes(name));
}

// A row keeps the answers that made it, so that it can be mended. One without them is mended by its points.
export function draftOf({ row, points }) {
  const typed = Object.fromEntries(Object.entries(points).map(([name, each]) => [name, String(each)]));
  return row.fields.answers ? JSON.parse(row.fields.answers) : { ...blank(), sitters: sittersOf(row), byHand: true, points: typed };
}

export function rowOf(draft) {
  const fields = { sitter: draft.sitters.join("; "), board: String(draft.board ?? ""), answers: JSON.stringify(draft) };
  if (playing(draft).length !== 3) return null;
  if (draft.byHand) {
    const typed = (name) => (draft.points[name] ?? "").trim().replace("−", "-");
    const points = players.map((name) => (draft.sitters.includes(name) ? "" : typed(name) || "0"));
    const isBalanced = points.every((each) => /^([+-]?\d{1,6})?$/.test(each)) && points.reduce((sum, each) => sum + Number(each), 0) === 0;
    return playing(draft).some(typed) && (isBalanced || !rules.must_balance) ? { fields, points } : null;
  }
  if (!playing(draft).includes(draft.declarer) || !draft.contract) return null;
  Object.assign(fields, { declarer: draft.declarer, contract: draft.contract + (draft.isBlind ? " hand" : "") });
  if (draft.isConceded) return { fields: { ...fields, failed: "conceded" } };
  const doubled = Object.entries(draft.kontras).filter(([, level]) => level);
  const kontra = doubled.map(([key, level]) => {
    const [part, who] = key.split("|");
    return part + (level > 1 ? ` ${rules.levels[level - 1]}` : "") + (who ? `: ${defenders(draft)[who]}` : "");
  });
  const silent = draft.silent.map((words) => named(words, draft));
  return { fields: { ...fields, kontra: kontra.join("; "), failed: draft.failed.join(", "), silent: silent.join(", ") } };
}

export function story({ fields }) {
  if (!fields.contract) return [say("typed_points"), ""];
  const draft = fields.answers && JSON.parse(fields.answers);
  const silent = draft ? draft.silent.map((words) => named(rules.bonus_names[words], draft)).join(", ") : fields.silent;
  const failed = fields.failed && fields.failed.split(", ").map(term).join(", ");
  const details = fields.failed === "conceded" ? [say("conceded")] : [failed && `${say("failed")}: ${failed}`, fields.kontra && `${say("kontra")}: ${fields.kontra}`, silent && `${say("silent")}: ${silent}`];
  return [`${fields.declarer}: ${term(fields.contract)}`, details.filter(Boolean).join(" · ")];
}

// `change` is given the answers that a tap changes.
export function drawForm(draft, { heading, boards, change, save, extras }) {
  const row = (...content) => tag("div", { className: "chips" }, ...content);
  const chip = (label, pressed, changes, kind) => button(label, () => change(changes), Boolean(pressed), kind);
  const sit = (name) => ({ sitters: players.length === 4 ? [name] : toggled(draft.sitters, name) });
  const [result, saving] = [tag("p", { id: "preview" }), button(say("save"), () => save(rowOf(draft)), undefined, "main")];

  async function preview() {
    const now = rowOf(draft);
    const shown = (result.dataset.row = JSON.stringify(now));
    saving.disabled = !now;
    result.textContent = playing(draft).length !== 3 ? say("three_play") : !now && draft.byHand ? say(rules.must_balance ? "must_balance" : "whole_points") : "";
    const answer = now && (await ask(`/pad/${data.id}/preview`, now).catch(() => null));
    if (!answer || result.dataset.row !== shown) return;
    result.textContent = answer.problem ?? inWords(answer.points);
    saving.disabled = Boolean(answer.problem);
  }

  function typedPoints() {
    const box = (name) => tag("input", { value: draft.points[name] ?? "", placeholder: "0", oninput: ({ target }) => ((draft.points[name] = target.value), change({}, false), preview()) });
    return tag("div", { className: "row" }, playing(draft).map((name) => tag("label", {}, name, box(name))));
  }

  function contracts() {
    const pick = (contract) => ({ contract, failed: [], kontras: {}, silent: [], isConceded: false });
    const shown = rules.contracts.filter((each) => each.is_common || each.name === draft.contract);
    const others = rules.contracts.filter((each) => !shown.includes(each)).map(({ name }) => tag("option", { value: name }, term(name)));
    const menu = tag("select", { ariaLabel: say("other"), onchange: ({ target }) => change(pick(target.value)) }, tag("option", { value: "" }, say("other")), others);
    return tag("div", { className: "chips contracts" }, shown.map(({ name }) => chip(term(name), name === draft.contract, pick(name))), others.length > 0 && menu);
  }

  function part(name, contract) {
    const kontra = (key, who) => {
      const level = draft.kontras[key] ?? 0;
      return chip(rules.levels[Math.max(level - 1, 0)] + (who ? `: ${who}` : ""), level, { kontras: { ...draft.kontras, [key]: (level + 1) % (rules.levels.length + 1) } });
    };
    const kontras = !rules.levels.length ? [] : contract.is_personal ? defenders(draft).map((who, place) => kontra(`${name}|${place}`, who)) : kontra(name);
    const [isFailed, others] = [draft.failed.includes(name), draft.failed.filter((each) => each !== name)];
    const results = [chip(say("made"), !isFailed, { failed: others }), chip(say("failed"), isFailed, { failed: [...others, name] }, "failed")];
    return tag("div", { className: "row", role: "group", ariaLabel: term(name) }, tag("span", {}, term(name)), results, kontras);
  }

  function outcome(contract) {
    const bonuses = contract.bonuses.map((words) => chip(named(rules.bonus_names[words], draft), draft.silent.includes(words), { silent: toggled(draft.silent, words) }));
    return [
      !draft.isConceded && contract.parts.map((name) => part(name, contract)),
      row(
        !draft.isConceded && bonuses.length > 0 && chip(`${say("silent")}…`, draft.hasSilent, { hasSilent: !draft.hasSilent, silent: [] }),
        rules.may_concede && chip(say("conceded"), draft.isConceded, { isConceded: !draft.isConceded }),
        rules.has_hand_games && chip(say("hand_game"), draft.isBlind, { isBlind: !draft.isBlind }),
      ),
      draft.hasSilent && !draft.isConceded && row(bonuses),
    ];
  }

  const told = () => [
    row(tag("small", {}, say("declarer")), playing(draft).map((name) => chip(name, name === draft.declarer, { declarer: name }))),
    contracts(),
    playing(draft).includes(draft.declarer) && contractOf(draft) && outcome(contractOf(draft)),
  ];
  show("form", tag("div", { className: "box" },
    tag("div", { className: "row" }, tag("span", {}, tag("b", {}, heading)), chip(say("by_hand"), draft.byHand, { byHand: !draft.byHand })),
    boards.length > 0 && row(tag("small", {}, say("which_board")), boards.map((board) => chip(String(board), board === draft.board, { board }))),
    players.length > 3 && tag("div", { className: "chips", id: "sitters" }, tag("small", {}, say("sitter")), players.map((name) => chip(name, draft.sitters.includes(name), sit(name)))),
    draft.byHand ? typedPoints() : told(),
    tag("div", { className: "save" }, result, saving),
    row(extras),
  ));
  preview();
}
