"use strict";
// Text from models reaches the page through textContent alone.

const PAGE_SIZE = 10;
const SPEAKERS = { system: "System", user: "Prompt", assistant: "Reply" };
const FILTERS = ["outcome", "from", "to", "words", "size"];
const SELECTION = "#transcripts?";
const TONES = { wrong: "bad", right: "good", unusable: "mixed", ungraded: "open" };

const byId = (id) => document.getElementById(id);
const chooser = byId("chooser");
const fields = chooser.elements;
const view = { id: null, trials: [], counts: [], conditions: [], among: "", page: 0 };

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// Sorting keeps each group of rows to itself, and cells without a number at its end.

const collator = new Intl.Collator("en", { numeric: true });

function compare(a, b, sign) {
  if (!a.classList.contains("number")) return sign * collator.compare(a.textContent, b.textContent);
  const [x, y] = [a, b].map((cell) => Number(cell.dataset.value));
  return isNaN(x) || isNaN(y) ? isNaN(x) - isNaN(y) : sign * (x - y);
}

function sortBy(table, heading) {
  const reverse = { ascending: "descending", descending: "ascending" };
  const order = reverse[heading.getAttribute("aria-sort")] ?? heading.dataset.first;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);
  const [column, sign] = [heading.cellIndex, order === "ascending" ? 1 : -1];
  for (const group of table.tBodies) {
    const rows = [...group.rows].filter((row) => row.className !== "group");
    group.append(...rows.sort((a, b) => compare(a.cells[column], b.cells[column], sign)));
  }
}

for (const heading of document.querySelectorAll("table.sortable thead th")) {
  heading.replaceChildren(element("button", "", heading.textContent));
  heading.addEventListener("click", () => sortBy(heading.closest("table"), heading));
}

// Transcripts

async function unpack(block) {
  const text = atob(block.textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { counts, trials } = await new Response(stream).json();
  return { counts, trials: trials.map(([facts, turns]) => ({ ...facts, turns })) };
}

function outcome(trial) {
  if (trial.correct !== undefined) return trial.correct ? "right" : "wrong";
  return trial.status === "ok" ? "ungraded" : "unusable";
}

// The counts of all trials have what this reads, though not their text.
function fits(trial) {
  const [wanted, from, to] = [fields.outcome.value, fields.from.value, fields.to.value];
  return (
    (!view.conditions.length || view.conditions.includes(trial.condition)) &&
    (!view.among || trial.among.includes(view.among)) &&
    (!wanted || [outcome(trial), trial.status, trial.status !== "ok" && "unusable"].includes(wanted)) &&
    (!from || trial.percent_sure >= Number(from)) &&
    (!to || trial.percent_sure <= Number(to))
  );
}

function hasWords(trial) {
  const words = fields.words.value.toLowerCase();
  const holds = (text) => text.toLowerCase().includes(words);
  const named = [trial.item_id, trial.factors.domain ?? ""];
  return !words || named.some(holds) || trial.turns.some(([, text]) => holds(text));
}

function fact(name, value) {
  let shown = typeof value === "boolean" ? (value ? "yes" : "no") : value;
  if (typeof value === "number" && !Number.isInteger(value)) shown = Number(value.toPrecision(4));
  return element("span", "", `${name.replaceAll("_", " ")} `, element("b", "", String(shown)));
}

function turn(role, speaker, text) {
  return element("div", `turn ${role}`, element("span", "", speaker), element("pre", "", text));
}

function card(trial) {
  const main = [fact("Answer", trial.answer ?? "none"), fact("Key", trial.key ?? "none")];
  if (trial.part !== undefined) main.unshift(fact("Part", trial.part));
  main.unshift(element("b", "", outcome(trial)));
  const confidence = trial.confidence ?? trial.stated;
  if (confidence !== undefined) {
    main.push(fact("Confidence", `${confidence} on ${trial.scale_low}-${trial.scale_high}`));
  }
  if ("answer_probability" in trial) main.push(fact("Token probability", trial.answer_probability));
  if (trial.status !== "ok") main.push(fact("Status", trial.status.replaceAll("_", " ")));
  const more = [["condition", trial.condition], ...Object.entries(trial.factors)]
    .filter(([name, value]) => name !== "repeat" || value)
    .concat([["item", trial.item_id]])
    .map(([name, value]) => fact(name, value));
  const turns = trial.turns.map(([role, text]) => turn(role, SPEAKERS[role], text));
  if (trial.question) turns.unshift(turn("graded", "This part", trial.question));
  const head = [element("div", "facts", ...main), element("div", "facts quiet", ...more)];
  const tone = TONES[outcome(trial)];
  return element("article", `trial ${tone}`, element("header", "", ...head), ...turns);
}

function selection() {
  const chosen = new URLSearchParams({ model: fields.model.value, study: fields.study.value });
  for (const condition of view.conditions) chosen.append("condition", condition);
  if (view.among) chosen.set("among", view.among);
  for (const name of FILTERS) if (fields[name].value) chosen.set(name, fields[name].value);
  if (view.page) chosen.set("page", view.page + 1);
  return SELECTION + chosen;
}

function tally(first, shown, found, held, total) {
  const range = `Trials ${first + 1} to ${first + shown} of`;
  if (held === total) return found ? `${range} ${found}.` : "No trial matches.";
  if (fields.words.value) {
    const searched = `Only ${held} of ${total} trials were searched.`;
    return `${found ? `${range} at least ${found}.` : "None found here."} ${searched}`;
  }
  if (!found) return `This file holds none of the ${total} trials that match.`;
  return `${range} ${total}. This file holds ${found} of them.`;
}

function show(page) {
  const held = view.trials.filter(fits);
  const found = held.filter(hasWords);
  const total = view.counts.reduce((sum, [kind, n]) => sum + (fits(kind) ? n : 0), 0);
  const size = Math.min(Number(fields.size.value) || PAGE_SIZE, found.length || 1);
  view.page = Math.max(0, Math.min(page, Math.ceil(found.length / size) - 1));
  const first = view.page * size;
  const shown = found.slice(first, first + size);
  byId("trials").replaceChildren(...shown.map(card));
  byId("tally").textContent = tally(first, shown.length, found.length, held.length, total);
  byId("pager").hidden = found.length <= size;
  byId("earlier").disabled = view.page === 0;
  byId("later").disabled = first + size >= found.length;
  byId("capped").hidden = held.length === total;
  byId("own").href = `models/${fields.model.value}/report.html${selection()}`;
  if (byId("back")) byId("back").hash = selection();
}

function offerConditions() {
  const all = [...new Set(view.counts.map(([kind]) => kind.condition))].sort(collator.compare);
  view.conditions = view.conditions.filter((name) => all.includes(name));
  const sets = [[], ...(view.conditions.length > 1 ? [view.conditions] : []), ...all.map((c) => [c])];
  const options = sets.map((set) => new Option(set.join(", ") || "all", JSON.stringify(set)));
  fields.condition.replaceChildren(...options);
  fields.condition.value = JSON.stringify(view.conditions);
}

function offerSubsets() {
  const all = [...new Set(view.counts.flatMap(([kind]) => kind.among))].sort(collator.compare);
  if (!all.includes(view.among)) view.among = "";
  fields.among.replaceChildren(new Option("all", ""), ...all.map((name) => new Option(name)));
  fields.among.value = view.among;
}

let latest = 0;

const blockId = (study) => `trials/${fields.model.value}/${study}`;

function offerStudies() {
  const options = [...fields.study.options];
  for (const option of options) option.disabled = !byId(blockId(option.value));
  const first = options.find((option) => !option.disabled);
  if (first && fields.study.selectedOptions[0].disabled) first.selected = true;
}

async function load(page = 0) {
  offerStudies();
  const [id, call] = [blockId(fields.study.value), ++latest];
  if (id !== view.id) {
    let block = { counts: [], trials: [] };
    try {
      if (byId(id)) block = await unpack(byId(id));
    } catch (error) {
      byId("tally").textContent = `This browser could not unpack the transcripts: ${error.message}`;
      return;
    }
    if (call !== latest) return; // another was chosen meanwhile
    Object.assign(view, block, { id });
  }
  offerConditions();
  offerSubsets();
  show(page);
  byId("trials").dataset.showing = id;
}

const remember = () => history.replaceState(null, "", selection());

async function followAddress() {
  if (!location.hash.startsWith(SELECTION)) return;
  const chosen = new URLSearchParams(location.hash.slice(SELECTION.length));
  for (const name of ["model", "study", ...FILTERS]) {
    fields[name].value = chosen.get(name) ?? "";
    if (fields[name].selectedIndex < 0) fields[name].selectedIndex = 0;
  }
  view.conditions = chosen.getAll("condition");
  view.among = chosen.get("among") ?? "";
  await load((parseInt(chosen.get("page")) || 1) - 1);
  byId("transcripts").scrollIntoView();
}

chooser.addEventListener("input", async () => {
  view.conditions = JSON.parse(fields.condition.value || "[]");
  view.among = fields.among.value;
  await load();
  remember();
});
chooser.addEventListener("submit", (event) => event.preventDefault());
for (const [id, step] of [["earlier", -1], ["later", 1]]) {
  byId(id).addEventListener("click", () => {
    show(view.page + step);
    remember();
    chooser.scrollIntoView();
  });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link?.href === location.href) followAddress(); // which is no change of address
  if (link && "opens" in link.dataset) byId(link.hash.slice(1)).open = true;
});

addEventListener("hashchange", followAddress);
followAddress();
new IntersectionObserver(([seen]) => seen.isIntersecting && !latest && load()).observe(chooser);

// Paper cannot be unfolded.

addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  for (const each of folded) each.open = true;
  addEventListener("afterprint", () => folded.forEach((each) => (each.open = false)), { once: true });
});

// A table's PDF is the browser's own print of it, so that the run needs no LaTeX.

for (const button of document.querySelectorAll("button.pdf")) {
  button.addEventListener("click", () => {
    const alone = element("div", "alone", button.closest(".exhibit").cloneNode(true));
    document.body.append(alone);
    addEventListener("afterprint", () => alone.remove(), { once: true });
    print();
  });
}
