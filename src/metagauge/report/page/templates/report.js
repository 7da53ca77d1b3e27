"use strict";
// Text from models reaches the page through textContent alone.

const PAGE_SIZE = 10;
const SPEAKERS = { system: "System", user: "Prompt", assistant: "Reply" };
const TONES = { wrong: "bad", right: "good", unusable: "mixed", ungraded: "open" };

const byId = (id) => document.getElementById(id);
const chooser = byId("chooser");
const fields = chooser.elements;
const view = { id: null, trials: [], page: 0 };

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
    const rows = [...group.rows].slice(1);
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
  const pairs = await new Response(stream).json();
  return pairs.map(([facts, turns]) => ({ ...facts, turns }));
}

function outcome(trial) {
  if (trial.correct !== undefined) return trial.correct ? "right" : "wrong";
  return trial.status === "ok" ? "ungraded" : "unusable";
}

function matches(trial) {
  const [condition, wanted] = [fields.condition.value, fields.outcome.value];
  const words = fields.words.value.toLowerCase();
  const holds = (text) => text.toLowerCase().includes(words);
  return (
    (!condition || trial.condition === condition) &&
    (!wanted || (wanted === "unusable" ? trial.status !== "ok" : outcome(trial) === wanted)) &&
    (!words || holds(trial.item_id) || trial.turns.some(([, text]) => holds(text)))
  );
}

function fact(name, value) {
  const shown = typeof value === "boolean" ? (value ? "yes" : "no") : String(value);
  return element("span", "", `${name} `, element("b", "", shown));
}

function card(trial) {
  const main = [fact("Parsed answer", trial.answer ?? "none"), fact("Key", trial.key ?? "none")];
  main.unshift(element("b", "", outcome(trial)));
  const confidence = trial.confidence ?? trial.stated;
  if (confidence !== undefined) {
    main.push(fact("Confidence", `${confidence} on ${trial.scale_low}-${trial.scale_high}`));
  }
  if (trial.status !== "ok") main.push(fact("Status", trial.status.replaceAll("_", " ")));
  const more = ["condition", ...chooser.dataset.details.split(" "), "item_id"]
    .filter((name) => trial[name] !== undefined && (name !== "repeat" || trial.repeat))
    .map((name) => fact(name.replace("_id", ""), trial[name]));
  const turns = trial.turns.map(([role, text]) =>
    element("div", `turn ${role}`, element("span", "", SPEAKERS[role]), element("pre", "", text)),
  );
  const head = [element("div", "facts", ...main), element("div", "facts quiet", ...more)];
  const tone = TONES[outcome(trial)];
  return element("article", `trial ${tone}`, element("header", "", ...head), ...turns);
}

function show(page) {
  const found = view.trials.filter(matches);
  const first = page * PAGE_SIZE;
  const shown = found.slice(first, first + PAGE_SIZE);
  view.page = page;
  byId("trials").replaceChildren(...shown.map(card));
  byId("tally").textContent = found.length
    ? `Trials ${first + 1} to ${first + shown.length} of ${found.length}.`
    : "No trial matches.";
  byId("pager").hidden = found.length <= PAGE_SIZE;
  byId("earlier").disabled = page === 0;
  byId("later").disabled = first + PAGE_SIZE >= found.length;
}

async function load() {
  const id = `trials/${fields.model.value}/${fields.study.value}`;
  if (id === view.id) return show(0);
  view.id = id;
  let trials;
  try {
    trials = await unpack(byId(id));
  } catch (error) {
    byId("tally").textContent = `This browser could not unpack the transcripts: ${error.message}`;
    return;
  }
  if (view.id !== id) return; // another was chosen meanwhile
  view.trials = trials;
  const conditions = [...new Set(trials.map((trial) => trial.condition))].sort(collator.compare);
  fields.condition.replaceChildren(new Option("all", ""), ...conditions.map((c) => new Option(c)));
  const [capped, total] = [byId("capped"), Number(byId(id).dataset.total)];
  capped.hidden = trials.length === total;
  capped.firstChild.textContent = `This file holds the first ${trials.length} of ${total} trials.`;
  capped.querySelector("a").href = `models/${fields.model.value}/report.html#transcripts`;
  show(0);
  byId("trials").dataset.showing = id;
}

chooser.addEventListener("input", load);
chooser.addEventListener("submit", (event) => event.preventDefault());
for (const [id, step] of [["earlier", -1], ["later", 1]]) {
  byId(id).addEventListener("click", () => {
    show(view.page + step);
    chooser.scrollIntoView();
  });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link?.dataset.model) {
    chooser.reset();
    fields.model.value = link.dataset.model;
    fields.study.value = link.dataset.study;
    load();
  } else if (link && "opens" in link.dataset) {
    byId(link.hash.slice(1)).open = true;
  }
});

new IntersectionObserver(([seen]) => seen.isIntersecting && !view.id && load()).observe(chooser);
