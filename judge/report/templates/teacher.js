// Sorting, searching, keys and the theme. The pages are complete without it.
"use strict";
const root = document.documentElement;
root.classList.add("js");

// Firefox gives each file a storage of its own, so the sort and the theme go from page to page in the address.
const address = new URLSearchParams(location.search);
const REPORT_PAGE = /^((?:\.\.\/|pages\/)?(?:index|review|intake|setup|(?:author|problem)-[^/?#]*)\.html)(?:\?[^#]*)?(#.*)?$/;

// Notes something in this page's entry in the history, for Back and Reload.
function remember(state = {}) {
  const query = String(address);
  try {
    history.replaceState({ ...history.state, ...state }, "", location.pathname + (query && `?${query}`) + location.hash);
  } catch {} // a browser may refuse many calls in a row
}

// Done as a link is used: a large class's page has too many to rewrite after each sort.
function carrySettings(event) {
  const link = event.target.closest?.("a[href]");
  const [, page, place = ""] = link?.getAttribute("href").match(REPORT_PAGE) ?? [];
  if (!page) return;
  const query = new URLSearchParams(address);
  if (root.dataset.theme) query.set("theme", root.dataset.theme);
  // The next author's page opens at the problem that this one was opened at.
  const problem = link.matches(".neighbours a") ? location.hash.split("/")[0] : "";
  const isProblem = document.getElementById(problem.slice(1))?.matches("section.card");
  link.setAttribute("href", page + (String(query) && `?${query}`) + (isProblem ? problem : place));
}

function setTheme(theme) {
  if (theme !== "light" && theme !== "dark") return;
  root.dataset.theme = theme;
  try {
    document.cookie = `judge-theme=${theme}; path=/; max-age=31536000; samesite=strict`;
    localStorage.setItem("judge-theme", theme);
    address.delete("theme"); // or Back to this page would undo a later choice
  } catch {
    address.set("theme", theme); // a browser may deny storage to a file
  }
  remember();
}

// Files share their cookies in Firefox, and their storage in Chromium.
function loadTheme() {
  try {
    root.dataset.theme = document.cookie.match(/judge-theme=(\w+)/)?.[1] ?? localStorage.getItem("judge-theme") ?? "";
  } catch {}
  setTheme(address.get("theme"));
}

// Case, accents and the final sigma do not matter in a search.
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ς", "σ");
const collator = new Intl.Collator(undefined, { numeric: true });

// An author's row is found by the name and the ids alone; any other row, by its text.
function searchText(row) {
  const isAuthor = "words" in row.dataset;
  const parts = isAuthor ? [row.querySelector("th a")] : [...row.cells];
  return fold([row.dataset.words ?? "", ...parts.map((part) => part.textContent)].join(" "));
}

function enliven(table, number) {
  const body = table.tBodies[0];
  const original = [...body.rows];
  const headers = [...[...table.tHead.rows].findLast((row) => !row.matches(".figures")).cells];
  const presorted = headers.find((header) => header.hasAttribute("aria-sort"));
  const controls = table.id && document.querySelector(`.controls[data-for="${table.id}"]`);
  const [search, filter, tally] = controls ? controls.children : [];
  const more = Object.assign(document.createElement("button"), { className: "show-all" });
  const states = (row) => row.dataset.states.split(" ");
  const searchable = new Map();
  const name = `table-${number}`;
  const view = { ...history.state?.[name] }; // column, descending, search, filter and all
  let rows = original;

  function change(part) {
    remember({ [name]: Object.assign(view, part) });
    show();
  }

  function text(row) {
    if (!searchable.has(row)) searchable.set(row, searchText(row));
    return searchable.get(row);
  }

  function offerRest(count) {
    if (view.all) delete table.dataset.page;
    more.hidden = !(count > Number(table.dataset.page));
    more.textContent = `Show all ${count} rows`;
  }

  function show() {
    const words = fold(view.search ?? "").split(/\s+/).filter(Boolean);
    const shown = rows.filter(
      (row) => (!view.filter || states(row).includes(view.filter)) && words.every((word) => text(row).includes(word)),
    );
    body.replaceChildren(); // at once: taking rows out one by one restyles their siblings each time
    for (const row of shown) body.append(row);
    if (tally) tally.value = shown.length < rows.length ? `${shown.length} of ${rows.length}` : "";
    offerRest(shown.length);
  }

  // Scoreboard.orders, in Python, must sort alike.
  function sort(column, descending) {
    const header = headers[column];
    const numeric = "numeric" in header.dataset;
    const compare = numeric || header === presorted ? (a, b) => a - b : collator.compare;
    const key = (cell) => cell.dataset.value ?? (numeric ? null : cell.textContent);
    const keyed = original.map((row, place) => [header === presorted ? place : key(row.cells[column]), row]);
    // A pending grade has no value, and comes last either way.
    keyed.sort(([a], [b]) => (a === null || b === null ? (a === null) - (b === null) : compare(a, b) * (descending ? -1 : 1)));
    rows = keyed.map(([, row]) => row);
    for (const each of headers) each.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");
  }

  headers.forEach((header, column) => {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    button.addEventListener("click", () => {
      const before = header.getAttribute("aria-sort");
      const descending = before ? before === "ascending" : "numeric" in header.dataset;
      sort(column, descending);
      if (header.dataset.order) address.set("sort", `${header.dataset.order}.${descending ? "down" : "up"}`);
      change({ column, descending });
    });
    header.append(button);
  });
  more.addEventListener("click", () => change({ all: true }));
  table.parentElement.after(more);

  if (!headers[view.column]) {
    const [, order, way] = address.get("sort")?.match(/^(.*)\.(up|down)$/s) ?? [];
    view.column = headers.findIndex((header) => order && header.dataset.order === order);
    view.descending = way === "down";
  }
  if (headers[view.column]) sort(view.column, view.descending);
  if (controls) {
    const present = new Set(original.flatMap(states));
    for (const option of [...filter.options].slice(1)) if (!present.has(option.value)) option.remove();
    if (!present.has(view.filter)) view.filter = "";
    [search.value, filter.value] = [view.search ?? "", view.filter];
    controls.addEventListener("input", () => change({ search: search.value, filter: filter.value }));
  }
  if (rows !== original || view.search || view.filter) show();
  else offerRest(original.length);
}

// On a phone a list has no columns, so each value is shown after its heading.
function label(table) {
  const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
  for (const row of table.tBodies[0].rows) for (const cell of row.cells) cell.dataset.label = headings[cell.cellIndex];
}

// Points an author's previous and next links at the neighbours in the scoreboard's order.
function followSort() {
  const nav = document.querySelector("nav.neighbours");
  const orders = JSON.parse(document.getElementById("orders")?.dataset.neighbours ?? "{}");
  if (!nav || !Object.hasOwn(orders, address.get("sort"))) return;
  for (const link of nav.querySelectorAll("[rel=prev], [rel=next]")) link.remove();
  const link = (rel, page, textContent) => Object.assign(document.createElement("a"), { rel, href: `author-${page}`, textContent });
  const [before, after] = orders[address.get("sort")];
  if (before) nav.prepend(link("prev", before[0], `← ${before[1]}`));
  if (after) nav.append(link("next", after[0], `${after[1]} →`));
}

function unfold(target) {
  for (let node = target; node; node = node.parentElement) if (node.tagName === "DETAILS") node.open = true;
}

// A link to a test opens the folds around it and its details.
function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return;
  unfold(target);
  if (target.nextElementSibling?.matches(".more")) target.nextElementSibling.querySelector("details").open = true;
  target.scrollIntoView();
}

// Opens the first source from the top of the window on; if that one is open and in hand, the one after it.
function showSource() {
  const sources = document.querySelectorAll("details > pre.source:not(.unnumbered)");
  const folds = [...sources].map((source) => source.parentElement);
  const current = folds.findIndex((each) => {
    const { top } = each.getBoundingClientRect();
    return each.open && each.contains(document.activeElement) && top > -2 && top < innerHeight;
  });
  const isAhead = (each) => (each.closest("section") ?? each).getBoundingClientRect().bottom > 40;
  const chosen = current >= 0 ? folds[(current + 1) % folds.length] : (folds.find(isAhead) ?? folds.at(-1));
  if (!chosen) return;
  unfold(chosen);
  chosen.querySelector("summary").focus({ preventScroll: true });
  chosen.scrollIntoView();
}

const KEYS = {
  "/": () => document.querySelector("input[type=search]")?.focus(),
  p: () => document.querySelector(".neighbours [rel=prev]")?.click(),
  n: () => document.querySelector(".neighbours [rel=next]")?.click(),
  s: showSource,
};

function onKey(event) {
  if (event.target.matches("input[type=search]")) return;
  // A Greek or Cyrillic keyboard has no such letters, so there the key's place counts.
  const key = /^[\0-\x7f]+$/.test(event.key) ? event.key : event.code.replace("Key", "").toLowerCase();
  const isOurs = key === "/" ? document.querySelector("input[type=search]") : document.getElementById("orders");
  if (!isOurs || !Object.hasOwn(KEYS, key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[key]();
}

// A click on lines to paste selects them all; the button also copies them.
function offerCopy(text) {
  const button = Object.assign(document.createElement("button"), { className: "copy", textContent: "Copy" });
  button.addEventListener("click", () => {
    getSelection().selectAllChildren(text);
    navigator.clipboard?.writeText(text.textContent).then(() => (button.textContent = "Copied"), () => {});
  });
  text.before(button);
}

loadTheme();
addEventListener("pageshow", (event) => event.persisted && loadTheme());
addEventListener("hashchange", reveal);
addEventListener("keydown", onKey);
for (const use of ["click", "auxclick", "contextmenu"]) addEventListener(use, carrySettings, true);
addEventListener("DOMContentLoaded", () => {
  // The heat map's first two columns sort as the scoreboard's author and this problem do.
  const problem = document.querySelector(".top [aria-current]")?.dataset.order;
  document.querySelectorAll("#heat thead tr:last-child th:nth-child(-n+2)").forEach((header, column) => {
    header.dataset.order = column ? problem : "author";
  });
  document.querySelectorAll("table.list:not(.board)").forEach(label);
  document.querySelectorAll("table[data-sortable]").forEach(enliven);
  document.querySelectorAll(".paste pre").forEach(offerCopy);
  document.getElementById("theme").addEventListener("click", () => {
    setTheme(getComputedStyle(root).colorScheme === "dark" ? "light" : "dark");
  });
  followSort();
  reveal();
});
