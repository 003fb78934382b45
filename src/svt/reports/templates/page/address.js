// All that the reader has chosen is in the address, so any view can be shared as a link.

const tabs = all("nav a");
const offered = new Map([
  ["view", new Set(tabs.map((tab) => tab.dataset.view))],
  ["case", casesById],
  ...all("select").map((select) => [select.name, new Set([...select.options].map((each) => each.value))]),
]);
const NOUNS = { tool: "tool version", on: "tool version", conformance: "class", marked: "mark" };

const pairsIn = (hash) => [...new URLSearchParams(hash.slice(1))].filter(([, value]) => value);
const isOffered = ([name, value]) => offered.get(name)?.has(value) ?? true;
const lacked = () => pairsIn(location.hash).filter((pair) => !isOffered(pair));

/** What the address asks for, without what this page lacks. */
const chosen = () => ({ view: "cases", ...Object.fromEntries(pairsIn(location.hash).filter(isOffered)) });

function addressWith(changes) {
  const entries = Object.entries({ ...chosen(), ...changes });
  return `#${new URLSearchParams(entries.filter(([, value]) => value))}`;
}

function noticeOfLack([name, value]) {
  const noun = NOUNS[name] ?? name.split("-").at(-1).replace("show", "filter");
  return element("p.notice", `The address names the ${noun} “${value}”, which this page lacks, so that part is ignored.`);
}

/** Set a form's controls from the address. */
function fill(form, choice) {
  for (const control of all("[name]", form)) {
    const value = choice[control.name] ?? "";
    if (control.value !== value) control.value = value;
  }
}
