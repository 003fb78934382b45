// The page's scripts are joined into one module, in the order that html.py gives.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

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

const sign = (outcome) => element(`span.sign.${outcome}`, { "aria-hidden": true }, data.signs[outcome]);

const cellInWords = (cell) => [cell.outcome, ...cell.marks].join(", ");

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// All that the reader has chosen is in the address, so any view can be shared as a link.
const chosen = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function addressWith(changes) {
  const entries = Object.entries({ view: "cases", ...chosen(), ...changes });
  return `#${new URLSearchParams(entries.filter(([, value]) => value))}`;
}
