"use strict";
// Text from the sources enters the page only as text nodes and attribute values.

const FINDINGS_ONLY = "is:finding";
const PAGE_SIZE = 30;
const MOST_OPEN = 6;
const MOST_CELLS_UNASKED = 10000;
const MARKS = { h: "✓", r: "✗", a: "~", m: "·", u: "?", o: "" };
const [EXACT, BARE, START, PART, OWNER] = [1000, 500, 20, 10, 5];

const [search, findingsOnly, summary, results, findings, overview] =
  ["search", "findings-only", "summary", "results", "findings", "overview"].map(id => document.getElementById(id));
const firstSummary = summary.textContent;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function addressOf(query) {
  return "#" + encodeURIComponent(query.toWellFormed()).replaceAll("%3A", ":");
}

// What the page holds

const enums = [...overview.querySelectorAll(".enum")].map(section => ({
  section,
  name: section.querySelector("b").textContent,
  place: section.querySelector("code").textContent,
  members: JSON.parse(section.dataset.members).map(([name, role, siblings]) => ({ name, role, siblings })),
  sites: [...section.querySelectorAll(".site")].map(item => ({
    item,
    cells: item.dataset.cells,
    name: item.querySelector("b").textContent,
    kind: item.querySelector(".kind").textContent,
    scope: item.querySelector(".scope")?.textContent ?? "",
    place: item.querySelector("code").textContent,
    lastLine: Number(item.dataset.lastLine),
    elsewhere: JSON.parse(item.dataset.elsewhere),
  })),
}));

// Drawing

function grid(owner) {
  const heads = owner.sites.map((site, at) => make(
    "th",
    { scope: "col", title: `${site.name} ${site.place}`, className: site.item.classList.contains("reported") ? "reported" : "" },
    make("span", {}, `${at + 1}. ${site.name}`),
  ));
  const body = make("tbody", {});
  owner.members.forEach(({ name, role }, index) => {
    const link = make("a", { href: addressOf(`${owner.name}::${name}`), title: `${name} (${role})`, tabIndex: -1 }, name);
    const cells = owner.sites.map(site => make("td", { className: site.cells[index] }, MARKS[site.cells[index]]));
    body.append(make("tr", { className: role }, make("th", { scope: "row" }, link), ...cells));
  });
  const head = make("thead", {}, make("tr", {}, make("th", {}), ...heads));
  return make("div", { className: "grid", tabIndex: 0 }, make("table", {}, head, body));
}

// Drawing every grid at once would stall a large project's page.
function drawWhenOpen(details, draw) {
  if (details.open) draw();
  else details.addEventListener("toggle", draw, { once: true });
  return details;
}

function withGrid(section, owner) {
  const [rows, columns] = [owner.members.length, owner.sites.length];
  const button = make("button", { onclick: () => button.replaceWith(grid(owner)) }, `Draw the grid of ${rows} by ${columns}`);
  return drawWhenOpen(section, () => section.querySelector(".body").prepend(rows * columns > MOST_CELLS_UNASKED ? button : grid(owner)));
}

function enumResult(owner, open) {
  const section = make("details", { className: owner.section.className, open });
  section.append(...[...owner.section.children].slice(0, -1).map(child => child.cloneNode(true)));
  section.append(make("div", { className: "body" }, owner.section.querySelector("ol").cloneNode(true)));
  return withGrid(section, owner);
}

function siteList(sites, cell, member) {
  const items = sites.map(site => site.item.cloneNode(true));
  // A site's other findings and reasons say nothing of a member that it handles.
  if (cell === "h") items.forEach((item, at) => {
    item.className = "site";
    if (Object.hasOwn(sites[at].elsewhere, member)) item.querySelector("code").textContent = sites[at].elsewhere[member];
    item.querySelectorAll("p, .reason").forEach(note => note.remove());
  });
  return make("ul", {}, ...items);
}

function memberResult(owner, index, open) {
  const { name, siblings } = owner.members[index];
  const having = cell => owner.sites.filter(site => site.cells[index] === cell);
  const hasSiblings = site => 2 * siblings.filter(other => site.cells[other] === "h").length >= Math.max(1, siblings.length);
  const groups = [
    ["r", "Reported", having("r")],
    ["m", `Left out, unlike ${siblings.map(other => owner.members[other].name).join(", ")}`, having("m").filter(hasSiblings)],
    ["a", "Accepted", having("a")],
    ["u", "Unknown", having("u")],
    ["h", "Handled", having("h")],
  ].filter(([, , sites]) => sites.length);
  const rest = owner.sites.filter(site => !groups.some(([, , sites]) => sites.includes(site)));
  const card = make("details", { className: having("r").length ? "member reported" : "member", open }, make(
    "summary", {},
    make("b", {}, `${owner.name}::${name}`),
    make("span", {}, `handled by ${having("h").length} of ${counted(owner.sites.length, "site")}`),
    make("a", { href: addressOf(owner.name) }, `all ${counted(owner.members.length, "member")}`),
  ));
  return drawWhenOpen(card, () => {
    for (const [cell, title, sites] of groups) {
      card.append(make("h3", {}, make("i", { className: cell }, MARKS[cell]), ` ${title}`), siteList(sites, cell, name));
    }
    if (!rest.length) return;
    const others = make("details", {}, make("summary", {}, `Not in ${counted(rest.length, groups.length ? "other site" : "site")}`));
    card.append(drawWhenOpen(others, () => others.append(siteList(rest))));
  });
}

function siteResult(owner, site, open) {
  const having = cell => owner.members.filter((_, index) => site.cells[index] === cell);
  const link = ({ name }) => make("a", { href: addressOf(`${owner.name}::${name}`) }, name);
  const members = make("details", { className: "owner", open }, make(
    "summary", {},
    `handles ${having("h").length} of ${counted(owner.members.length, "member")} of `,
    make("a", { href: addressOf(owner.name) }, owner.name),
  ));
  const list = siteList([site]);
  list.firstChild.append(drawWhenOpen(members, () => {
    for (const cell of [..."rauhm"].filter(each => having(each).length)) {
      const title = document.querySelector(`#legend .${cell}`).parentNode.cloneNode(true);
      members.append(make("p", {}, title, ":", ...having(cell).flatMap(each => [" ", link(each)])));
    }
  }));
  return list;
}

function uncheckedResult(item) {
  return make("ul", {}, make("li", {}, make("i", { className: "u" }, MARKS.u), " Not checked: ", ...item.cloneNode(true).childNodes));
}

// Searching

function searchable({ names, bare = [], texts = [], places = [], lastLine = 0, owner = "", draw }) {
  const lower = list => list.map(each => each.toLowerCase());
  const spans = lower(places).map((place, at) => {
    const [, path, line] = /^(.*):(\d+):\d+$/.exec(place);
    return { path: "/" + path, first: Number(line), last: Math.max(line, at ? 0 : lastLine) };
  });
  return { names: lower(names), bare: lower(bare), texts: lower([...texts, ...places]), spans, owner: owner.toLowerCase(), draw };
}

const index = enums.flatMap(owner => [
  searchable({ names: [owner.name], places: [owner.place], draw: open => enumResult(owner, open) }),
  ...owner.members.map(({ name }, at) => searchable({
    names: [`${owner.name}::${name}`],
    bare: name.startsWith(owner.section.dataset.prefix) ? [name.slice(owner.section.dataset.prefix.length)] : [],
    owner: owner.name,
    draw: open => memberResult(owner, at, open),
  })),
  ...owner.sites.map(site => searchable({
    names: [site.name, site.kind, site.scope],
    texts: [site.name, site.scope],
    places: [site.place, ...Object.values(site.elsewhere)],
    lastLine: site.lastLine,
    owner: owner.name,
    draw: open => siteResult(owner, site, open),
  })),
]).concat([...document.querySelectorAll("#unchecked li")].map(item => searchable({
  names: ["unchecked", ...item.querySelector("b").textContent.split(" ")],
  texts: [item.textContent],
  places: [item.querySelector("code").textContent],
  draw: () => uncheckedResult(item),
})));

// `unary.h` finds what that file holds, and `unary.h:58` what stands on that line.
function isAt(item, word) {
  const [, file, line] = /^\/*(.*?)(?::(\d+)(?::\d+)?)?$/.exec(word.replaceAll("\\", "/"));
  return item.spans.some(({ path, first, last }) => path.endsWith("/" + file) && (!line || (first <= line && line <= last)));
}

function score(item, word) {
  if (item.names.some(name => name === word || name.endsWith("::" + word))) return EXACT;
  if (item.bare.includes(word) || isAt(item, word)) return BARE;
  const names = word.includes(":") ? item.names : item.names.map(name => name.slice(name.lastIndexOf(":") + 1));
  if (names.some(name => name.startsWith(word))) return START;
  return [...names, ...item.texts].some(text => text.includes(word)) ? PART : 0;
}

// Any word may match, and what matches more of them comes first.
function matches(words) {
  return index
    .map(item => {
      const own = words.reduce((sum, word) => sum + score(item, word), 0);
      const inOwner = words.filter(word => !score(item, word) && item.owner.includes(word)).length;
      return { item, rank: own && own + OWNER * inOwner };
    })
    .filter(({ rank }) => rank)
    .sort((one, other) => other.rank - one.rank);
}

function showPage(found, start) {
  results.append(...found.slice(start, start + PAGE_SIZE).map(({ item, rank }, at) =>
    item.draw(start + at < MOST_OPEN && (rank >= BARE || found.length <= MOST_OPEN))));
  if (found.length <= start + PAGE_SIZE) return;
  const more = make("button", {}, `Show more (${found.length - start - PAGE_SIZE} left)`);
  more.addEventListener("click", () => {
    more.remove();
    showPage(found, start + PAGE_SIZE);
  });
  results.append(more);
}

function showFindings(words) {
  const items = [...findings.children];
  for (const item of items) {
    item.hidden = words.length > 0 && !words.some(word => item.textContent.toLowerCase().includes(word));
  }
  summary.textContent = counted(items.filter(item => !item.hidden).length, "finding");
}

// Punctuation around a word is dropped, so that `"HUB"`, `name()` and `unary.h:58:` can be pasted.
function typedWords() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  return words.map(word => word.replace(/^[^\p{L}\d_]+|[^\p{L}\d_]+$/gu, "") || word);
}

function show() {
  const words = typedWords().filter(word => word !== FINDINGS_ONLY);
  if (typedWords().includes(FINDINGS_ONLY)) findingsOnly.checked = true;
  findings.hidden = !findingsOnly.checked;
  results.hidden = findingsOnly.checked || !words.length;
  overview.hidden = findingsOnly.checked || words.length > 0;
  results.replaceChildren();
  if (findingsOnly.checked) {
    showFindings(words);
  } else if (words.length) {
    const found = matches(words);
    showPage(found, 0);
    summary.textContent = counted(found.length, "result");
  } else {
    summary.textContent = firstSummary;
  }
  scrollTo(0, 0);
}

// The address

function withoutFilter(query) {
  return query.replace(new RegExp(FINDINGS_ONLY, "gi"), "").trim();
}

function writeAddress() {
  show();
  const query = [findingsOnly.checked ? FINDINGS_ONLY : "", withoutFilter(search.value)].filter(Boolean).join(" ");
  history.replaceState(null, "", addressOf(query));
}

// For Back: what each page looked like when one of its links was followed.
const pagesLeft = new Map();

function rememberPlace({ target }) {
  if (!target.closest("a")) return;
  const [box, nodes, y, key] = [target.closest(".grid, ol"), [...results.children], scrollY, Math.random()];
  const inner = [box?.scrollLeft, box?.scrollTop];
  history.replaceState(key, "");
  pagesLeft.set(key, () => {
    results.replaceChildren(...nodes);
    box?.scrollTo(...inner);
    scrollTo(0, y);
  });
}

function readAddress() {
  // Unlike decodeURIComponent, this takes a stray % as it is.
  const query = new URLSearchParams("q=" + location.hash.slice(1).replace(/[&+]/g, encodeURIComponent)).get("q");
  findingsOnly.checked = query.toLowerCase().includes(FINDINGS_ONLY);
  search.value = location.href.includes("#") ? withoutFilter(query) : search.defaultValue;
  show();
  pagesLeft.get(history.state)?.();
}

const header = document.querySelector("header");
new ResizeObserver(() => document.documentElement.style.setProperty("--header", `${header.offsetHeight}px`)).observe(header);
search.addEventListener("input", writeAddress);
findingsOnly.addEventListener("change", () => {
  search.value = withoutFilter(search.value);
  writeAddress();
});
history.scrollRestoration = "manual";
addEventListener("click", rememberPlace);
addEventListener("hashchange", readAddress);
readAddress();
enums.forEach(owner => withGrid(owner.section, owner));
