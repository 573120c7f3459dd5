// Steps through a space-time diagram. The list of steps holds the data, and the address holds the step: #12.
"use strict";

/** @typedef {{activity: string, doing: string, fields: Map<string, string>}} SiteState */

/** @param {string} id @returns {HTMLElement} */
function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

const steps = [...byId("steps").querySelectorAll("li")];
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const table = /** @type {HTMLTableElement} */ (byId("states"));
const drawn = [...byId("picture").querySelectorAll("[data-step]")];
let current = 0;

/**
 * Each site's state after a step, found by looking back for its latest updates.
 * @param {number} step @returns {SiteState[]}
 */
function statesAfter(step) {
  /** @type {SiteState[]} */
  const states = Array.from({length: Number(table.dataset.sites)}, () => ({activity: "", doing: "", fields: new Map()}));
  for (let index = step; index >= 0 && states.some((state) => state.fields.size === 0); --index) {
    for (const update of [...steps[index].querySelectorAll("span")].reverse()) {
      const state = states[Number(update.dataset.site)];
      state.activity ||= update.dataset.activity ?? "";
      state.doing ||= update.dataset.doing ?? "";
      if (state.fields.size > 0) continue;
      for (const field of update.querySelectorAll("data")) state.fields.set(field.value, field.textContent ?? "");
    }
  }
  return states;
}

/** @param {HTMLTableRowElement} row @param {"th" | "td"} tag @param {string} text @param {string} [style] */
function addCell(row, tag, text, style = "") {
  row.append(Object.assign(document.createElement(tag), {textContent: text, className: style}));
}

/** @param {number} step */
function showStates(step) {
  const states = statesAfter(step);
  const before = statesAfter(Math.max(0, step - 1));
  const names = [...new Set(states.flatMap((state) => [...state.fields.keys()]))];
  table.replaceChildren();
  const header = table.insertRow();
  for (const name of ["", "", ...names]) addCell(header, "th", name);
  states.forEach((state, site) => {
    const row = table.insertRow();
    addCell(row, "th", `site ${site}`);
    addCell(row, "td", state.doing || "idle", state.activity);
    for (const name of names) {
      const value = state.fields.get(name);
      addCell(row, "td", value ?? "", value === before[site].fields.get(name) ? "" : "changed");
    }
  });
}

/** @param {number} step */
function showPicture(step) {
  for (const element of drawn) {
    const own = Number(element.getAttribute("data-step"));
    element.classList.toggle("later", own > step);
    element.classList.toggle("current", own === step);
  }
  const x = Number(steps[step].dataset.x);
  const frame = byId("frame");
  byId("future").style.left = `${x + 8}px`;
  byId("future").hidden = step === steps.length - 1;
  if (x < frame.scrollLeft + 100 || x > frame.scrollLeft + frame.clientWidth - 160) {
    frame.scrollLeft = x - frame.clientWidth / 3;
  }
}

/** @param {number} wanted */
function show(wanted) {
  steps[current].classList.remove("current");
  current = Math.max(0, Math.min(steps.length - 1, Math.trunc(wanted) || 0));
  steps[current].classList.add("current");
  byId("steps").scrollTop = steps[current].offsetTop - byId("steps").clientHeight / 2;
  byId("now").textContent = steps[current].firstChild?.textContent ?? "";
  byId("counter").textContent = `step ${current} of ${steps.length - 1}`;
  slider.value = String(current);
  showStates(current);
  showPicture(current);
}

/** @param {number} step */
function goTo(step) {
  show(step);
  location.replace(`#${current}`);
}

/** @param {MouseEvent} click @returns {number} the step that was clicked on, or else the last one left of the click */
function stepAt(click) {
  const own = click.target instanceof Element && click.target.closest("[data-step]")?.getAttribute("data-step");
  const x = click.clientX - byId("picture").getBoundingClientRect().left;
  return own ? Number(own) : steps.filter((step) => Number(step.dataset.x) <= x).length - 1;
}

/** @type {{button: string, key: string, target: () => number}[]} */
const moves = [
  {button: "first", key: "Home", target: () => 0},
  {button: "back", key: "ArrowLeft", target: () => current - 1},
  {button: "next", key: "ArrowRight", target: () => current + 1},
  {button: "last", key: "End", target: () => steps.length - 1},
];
for (const move of moves) byId(move.button).addEventListener("click", () => goTo(move.target()));
document.addEventListener("keydown", (press) => {
  const move = moves.find((each) => each.key === press.key);
  if (!move || press.altKey || press.ctrlKey || press.metaKey) return;
  press.preventDefault();
  goTo(move.target());
});
steps.forEach((item, step) => item.addEventListener("click", () => goTo(step)));
slider.addEventListener("input", () => goTo(Number(slider.value)));
byId("picture").addEventListener("click", (click) => goTo(stepAt(click)));
window.addEventListener("hashchange", () => show(Number(location.hash.slice(1))));

// The names stay in view, over the margin that the picture leaves for them.
byId("names").style.marginRight = `-${byId("names").offsetWidth}px`;
slider.max = String(steps.length - 1);
show(Number(location.hash.slice(1)));
