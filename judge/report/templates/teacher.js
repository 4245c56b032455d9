// Sorting, searching and the theme. The pages are complete without it.
"use strict";
const root = document.documentElement;
root.classList.add("js");
try {
  root.dataset.theme = localStorage.getItem("judge-theme") ?? "";
} catch {} // a browser may deny storage to a file

function switchTheme() {
  root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
  try {
    localStorage.setItem("judge-theme", root.dataset.theme);
  } catch {}
}

// Case, accents and the final sigma do not matter in a search.
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ς", "σ");
const collator = new Intl.Collator(undefined, { numeric: true });

function enliven(table) {
  const body = table.tBodies[0];
  const original = [...body.rows];
  const headers = [...table.tHead.rows[table.tHead.rows.length - 1].cells];
  const controls = table.id && document.querySelector(`.controls[data-for="${table.id}"]`);
  const [search, filter, tally] = controls ? controls.children : [];
  const more = Object.assign(document.createElement("button"), { className: "show-all" });
  const states = (row) => row.dataset.states.split(" ");
  const searchable = new Map();
  let rows = original;

  function text(row) {
    if (!searchable.has(row)) {
      const cells = [...row.cells].map((cell) => cell.textContent);
      searchable.set(row, fold([row.dataset.words ?? "", ...cells].join(" ")));
    }
    return searchable.get(row);
  }

  function offerRest(count) {
    more.hidden = !(count > Number(table.dataset.page));
    more.textContent = `Show all ${count} rows`;
  }

  function show() {
    const words = fold(search?.value ?? "").split(/\s+/).filter(Boolean);
    const shown = rows.filter(
      (row) =>
        (!filter?.value || states(row).includes(filter.value)) && words.every((word) => text(row).includes(word)),
    );
    body.replaceChildren(); // at once: taking rows out one by one restyles their siblings each time
    for (const row of shown) body.append(row);
    if (tally) tally.value = shown.length < rows.length ? `${shown.length} of ${rows.length}` : "";
    offerRest(shown.length);
  }

  function sort(header, index) {
    const numeric = "numeric" in header.dataset;
    const before = header.getAttribute("aria-sort");
    const descending = before ? before === "ascending" : numeric;
    const compare = numeric ? (a, b) => a - b : collator.compare;
    const key = (cell) => cell.dataset.value ?? (numeric ? null : cell.textContent);
    const keyed = original.map((row) => [key(row.cells[index]), row]);
    // A pending grade has no value, and comes last either way.
    keyed.sort(([a], [b]) => (a === null || b === null ? (a === null) - (b === null) : compare(a, b) * (descending ? -1 : 1)));
    rows = keyed.map(([, row]) => row);
    for (const each of headers) each.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");
    show();
  }

  headers.forEach((header, index) => {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    button.addEventListener("click", () => sort(header, index));
    header.append(button);
  });
  more.addEventListener("click", () => {
    delete table.dataset.page;
    more.hidden = true;
  });
  table.parentElement.after(more);
  offerRest(original.length);
  if (controls) {
    const present = new Set(original.flatMap(states));
    for (const option of [...filter.options].slice(1)) if (!present.has(option.value)) option.remove();
    controls.addEventListener("input", show);
    // Going back restores the fields, but sends no input event.
    addEventListener("pageshow", () => setTimeout(() => (search.value || filter.value) && show()));
  }
}

// A link to a test opens the folds around it and its details.
function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return;
  for (let node = target; node; node = node.parentElement) if (node.tagName === "DETAILS") node.open = true;
  if (target.nextElementSibling?.matches(".more")) target.nextElementSibling.querySelector("details").open = true;
  target.scrollIntoView();
}

addEventListener("hashchange", reveal);
addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("table[data-sortable]").forEach(enliven);
  document.getElementById("theme").addEventListener("click", switchTheme);
  reveal();
});
addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key === "/" && search && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
