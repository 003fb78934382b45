// From the server's blocks to elements. A string is always text, never markup.

export const byId = (id) => document.getElementById(id);

/** `element("p.dim", ...children)`. */
export function element(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.className = classes.join(" ");
  made.append(...children.flat(Infinity).filter(Boolean));
  return made;
}

export function button(label, key) {
  const made = element("button", label, " ", element("kbd", key));
  made.type = "button";
  made.dataset.key = key;
  return made;
}

const styled = (pieces) => pieces.map(([text, styles]) => element(["span", ...styles].join("."), text));

const SIGNS = { "▶": ".fault", "-": ".removed", "+": ".added" };

function lineOf([label, number, pieces]) {
  if (number !== null) {
    return element(`div.source${SIGNS[label] ?? ""}`, element("span.gutter", `${label} ${number}`), element("code", styled(pieces)));
  }
  return label ? element("div.field", element("span.label", label), element("p", styled(pieces))) : element("p", styled(pieces));
}

export function blockOf({ kind, title, remark, lines, passage }) {
  const heading = title && element("h3", title, " ", element("small", styled(remark)));
  const made = element(`section.block.${kind}`, heading, lines.map(lineOf));
  if (Number.isInteger(passage)) made.dataset.passage = passage;
  return made;
}
