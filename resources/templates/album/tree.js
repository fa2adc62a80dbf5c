// The family tree. Its coordinates count columns and rows.

const NARROWEST_COLUMN = 66, SLIDING_COLUMN = 108, WIDEST_COLUMN = 170;  // pixels
const CARD_HEIGHT = 0.68;  // of a row
const SMALLEST_NAME = 0.75;  // of the others' size

// Smaller letters, rather than one or two of them on a line of their own.
function fitName(name) {
  name.style.cssText = "overflow-wrap: normal";
  const scale = name.scrollWidth > name.clientWidth ? name.clientWidth / (name.scrollWidth + 2) : 1;
  name.style.cssText = scale < 1 && scale > SMALLEST_NAME ? `font-size: ${parseFloat(getComputedStyle(name).fontSize) * scale}px` : "";
}

// Narrow enough to show whole, unless names could not be read then. Rows are as tall as the longest name needs.
function fitTree() {
  const tree = document.querySelector(".tree");
  if (!tree) return;
  const scroller = tree.parentNode, fitting = (scroller.clientWidth - 8) / tree.style.getPropertyValue("--columns");
  const widest = Math.max(NARROWEST_COLUMN, Math.min(WIDEST_COLUMN, innerHeight / 4));  // two rows fit a phone sideways
  const slides = fitting < NARROWEST_COLUMN, column = slides ? SLIDING_COLUMN : Math.min(fitting, widest);
  tree.style.setProperty("--column", column + "px");
  const names = [...tree.querySelectorAll("strong")];
  names.forEach(fitName);
  const heights = names.map((name) => name.offsetHeight + name.previousSibling.offsetHeight);
  tree.style.setProperty("--line-height", Math.max(1.6 * column, (Math.max(...heights) + 18) / CARD_HEIGHT) + "px");
  byId("slide").hidden = !slides;
}

function treePage() {
  const { nodes, lines } = ALBUM.tree, SVG = "http://www.w3.org/2000/svg";
  const left = Math.min(...nodes.map((node) => node.x)) - 0.5;
  const top = Math.min(...nodes.map((node) => node.y)) - 0.45;  // with room for the line that joins siblings
  const columns = Math.max(...nodes.map((node) => node.x)) + 0.5 - left;
  const rows = Math.max(...nodes.map((node) => node.y)) + 0.4 - top;
  const drawing = document.createElementNS(SVG, "svg");
  drawing.setAttribute("viewBox", [left, top, columns, rows].join(" "));
  drawing.setAttribute("preserveAspectRatio", "none");
  for (const { points, kind, guessed } of lines) {
    const line = drawing.appendChild(document.createElementNS(SVG, "polyline"));
    line.setAttribute("points", points.join(" "));
    line.setAttribute("class", guessed ? "guessed" : kind);
  }
  const cards = [...nodes].sort((a, b) => a.y - b.y || a.x - b.x).map(({ id, name, x, y }) => {
    const person = peopleById.get(id), made = card(person && addressOf(person), person && person.face, name);
    made.style.setProperty("--x", x - left);
    made.style.setProperty("--y", y - top);
    return made;
  });
  const tree = element("div", { className: "tree" }, drawing, ...cards);
  tree.style.setProperty("--columns", columns);
  tree.style.setProperty("--rows", rows);
  const scroller = element("main", { className: "scroller", tabIndex: 0 }, tree);
  const hints = [TEXT.treeHint, lines.some((line) => line.guessed) && TEXT.guessedLine].filter(Boolean);
  const heading = header(null, TEXT.tree, [hints.join(" ")]);
  heading.querySelector("p").append(element("span", { id: "slide" }, " ", TEXT.wideTree));
  return [homeButton(), heading, scroller];
}

addEventListener("resize", fitTree);
