"use strict";
const PAGE_SIZE = 30;
const WORD = /([\p{L}\p{N}\p{M}]+(?:-[\p{L}\p{N}\p{M}]+)*['’]?)/u;

const data = JSON.parse(document.getElementById("example-data").textContent);
const examples = data.rows.map((row) => {
  const example = Object.fromEntries(data.columns.map((name, index) => [name, data.texts[row[index]]]));
  example.outcome = example.wrong ? "wrong" : example.missing || !example.correct ? "not found" : "correct";
  return example;
});
const hasGrid = examples.some((example) => example.model);
const hasSystems = examples.some((example) => !example.model);
const FILTERS = ["test_set", ...(hasSystems ? ["system"] : []), ...(hasGrid ? ["bridge", "model", "decoding"] : []),
  "direction", "category", "referent", "outcome"];
const form = document.getElementById("filters");
const more = document.getElementById("more");
let shown = PAGE_SIZE;

// Text only ever enters the page as text nodes.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function markedOutput(example) {
  const remaining = { correct: example.correct.split(" "), wrong: example.wrong.split(" ") };
  return example.output.split(WORD).map((piece) => {
    const word = piece.toLowerCase().replace("’", "'");
    for (const [kind, forms] of Object.entries(remaining)) {
      const place = forms.findIndex((form) => form && (form === word || `${form}'` === word));
      if (place >= 0) {
        forms.splice(place, 1);
        return element("mark", { className: kind }, piece);
      }
    }
    return piece;
  });
}

function card(example) {
  const lines = [
    ["source", example.source],
    [`through ${example.bridge}`, example.pivot],
    ["output", ...markedOutput(example)],
    ["reference", example.reference],
    ["not found", example.missing],
  ].filter(([name, text]) => text || name === "output");
  const setup = example.model ? [`${example.bridge} bridge`, example.model, example.decoding.replaceAll("_", " ")] : [example.system];
  const title = [...setup, example.direction, `category ${example.category}`, example.referent].filter(Boolean);
  const entries = lines.flatMap(([name, ...content]) => [element("dt", {}, name), element("dd", {}, ...content)]);
  return element("li", {}, element("small", {}, title.join(" · ")), element("dl", {}, ...entries));
}

function update() {
  const wanted = FILTERS.map((name) => [name, form.elements[name].value]).filter(([, value]) => value);
  const text = form.elements.search.value.toLowerCase();
  const matching = examples.filter((example) =>
    wanted.every(([name, value]) => example[name] === value) &&
    [example.source, example.pivot, example.output, example.reference].join("\n").toLowerCase().includes(text));
  document.getElementById("examples").replaceChildren(...matching.slice(0, shown).map(card));
  document.getElementById("count").textContent = `${matching.length} of ${examples.length} translations`;
  more.hidden = matching.length <= shown;
}

for (const name of FILTERS) {
  const options = [...new Set(examples.map((example) => example[name]))].filter(Boolean).sort().map((value) => new Option(value, value));
  form.append(element("label", {}, name.replace("_", " "), element("select", { name }, new Option("any", ""), ...options)));
}
form.append(element("label", {}, "text", element("input", { name: "search", type: "search" })));
if (!hasSystems) form.elements.decoding.value = "pivot";
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => { shown = PAGE_SIZE; update(); });
more.addEventListener("click", () => { shown += PAGE_SIZE; update(); });
update();
