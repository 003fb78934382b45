// The page's scripts are joined into one module, in the order that html.py gives.

const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const parsed = new Map();

/** One of the JSON blocks that html_data.py writes. It is parsed when it is first asked for. */
function block(id) {
  if (!parsed.has(id)) parsed.set(id, JSON.parse(byId(id).textContent));
  return parsed.get(id);
}

const data = block("index");
data.cases.forEach((testCase, number) => (testCase.number = number));
const casesById = new Map(data.cases.map((testCase) => [testCase.id, testCase]));

const present = (children) => children.flat(Infinity).filter(Boolean);

/** `element("p.quiet", {title}, ...children)`. A string child is always text, never markup. */
function element(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.className = classes.join(" ");
  if (children[0]?.constructor === Object) {
    for (const [key, value] of Object.entries(children.shift())) made.setAttribute(key, value);
  }
  made.append(...present(children));
  return made;
}

/** A claim's own text, in which `backticks` mark code. Quotes and output are shown as they are. */
const prose = (text) => text?.split(/`([^`]+)`/).map((part, n) => (n % 2 ? element("code", part) : part));

const sign = (outcome) => element(`span.sign.${outcome}`, { "aria-hidden": true }, data.signs[outcome]);

const cellInWords = (cell) => [cell.outcome, ...cell.marks].join(", ");

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const wordsIn = (search = "") => present(search.toLowerCase().split(/\s+/));
