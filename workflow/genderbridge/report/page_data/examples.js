"use strict";
const PAGE_SIZE = 30;

const data = JSON.parse(document.getElementById("example-data").textContent);
const form = document.getElementById("filters");
const more = document.getElementById("more");
let shown = PAGE_SIZE;

const textOf = (output) => output.pieces.map(([text]) => text).join("");
const examples = data.rows.map(([setup, item, pivot, output, ...guided]) => ({
  setup: data.setups[setup],
  item: data.items[item],
  pivot: data.pivots[pivot].text,
  output: data.outputs[output],
  guided: guided.map(([label, number]) => ({ label, output: data.outputs[number] })),
}));

// Case, accents and the shape of an apostrophe do not count in a search.
function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[’‘ʼ]/g, "'").replace(/[^\S\n]+/g, " ").toLowerCase();
}

function searchable(example) {
  const { item, pivot, output, guided } = example;
  const outputs = [output, ...guided.map((own) => own.output)];
  return (example.folded ??= folded([item.source, item.reference, pivot, ...outputs.map(textOf)].join("\n")));
}

function passes(example, filter, wanted) {
  if (filter === "outcome") return example.output.outcome === wanted;
  if (filter !== "guided") return (example.setup.filters[filter] ?? example.item.filters[filter]) === wanted;
  return example.guided.some(({ output }) =>
    [output.outcome, textOf(output) === textOf(example.output) ? "unchanged" : "changed"].includes(wanted));
}

// Text only ever enters the page as text nodes.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function marked(output) {
  const pieces = output.pieces.map(([text, mark]) => (mark ? element("mark", { className: mark }, text) : text));
  return output.missing ? [...pieces, element("small", { className: "missing" }, `not found: ${output.missing}`)] : pieces;
}

function card({ setup, item, pivot, output, guided }) {
  const line = (label, ...content) => [element("dt", {}, label), element("dd", { dir: "auto" }, ...content)];
  const version = (label, own) =>
    element("div", { dir: "auto" }, element("small", { className: "version" }, label), ...marked(own));
  const outputs = guided.length
    ? [element("div", { className: "beside" }, version("plain", output), ...guided.map((own) => version(own.label, own.output)))]
    : marked(output);
  const lines = [
    ...(item.source ? line("source", item.source) : []),
    ...(pivot ? line(setup.pivotLabel, pivot) : []),
    ...line("output", ...outputs),
    ...(item.reference ? line("reference", item.reference) : []),
  ];
  return element("li", {}, element("small", {}, `${setup.title} · ${item.title}`), element("dl", {}, ...lines));
}

function update() {
  const { search, ...choices } = Object.fromEntries(new FormData(form));
  const wanted = Object.entries(choices).filter(([, choice]) => choice);
  const text = folded(search).trim();
  const matching = examples.filter((example) =>
    wanted.every(([filter, choice]) => passes(example, filter, choice)) && (!text || searchable(example).includes(text)));
  document.getElementById("examples").replaceChildren(...matching.slice(0, shown).map(card));
  const chosen = [...wanted.map(([, choice]) => choice), ...(text ? [`“${search}”`] : [])].join(", ");
  document.getElementById("count").textContent =
    `${matching.length} of ${examples.length} translations${chosen && `: ${chosen}`}`;
  more.hidden = matching.length <= shown;
}

// A browser refills a form after Back without telling the page, so the page keeps the filters in its history instead.
function show(count) {
  shown = count;
  update();
  history.replaceState({ filters: Object.fromEntries(new FormData(form)), shown }, "");
}

function restore() {
  for (const [name, value] of Object.entries(history.state?.filters ?? {})) {
    if (form.elements[name]) form.elements[name].value = value;
  }
  show(history.state?.shown ?? shown);
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => show(PAGE_SIZE));
more.addEventListener("click", () => show(shown + PAGE_SIZE));
addEventListener("pageshow", restore);
addEventListener("popstate", restore);
restore();
