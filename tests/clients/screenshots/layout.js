/** Runs in the page: the words of these messages that are split over lines, and any overflow. */
export function layoutFaults(messages) {
  const faults = new Set();
  /** The text as it is read, and where each of its characters is: a word can span elements. */
  let text = "";
  const places = [];

  function read(node) {
    if (node.nodeType === Node.TEXT_NODE) {
      for (let offset = 0; offset < node.length; offset++) {
        places[text.length + offset] = { node, offset };
      }
      text += node.data;
    } else if (node.nodeType === Node.ELEMENT_NODE && !node.matches("time")) {
      if (node.scrollWidth > node.clientWidth + 1) faults.add(`<${node.localName}> overflows`);
      const gap = node.matches("br") || getComputedStyle(node).display !== "inline" ? " " : "";
      text += gap;
      node.childNodes.forEach(read);
      text += gap;
    }
  }

  messages.forEach(read);
  if (!text.trim()) return ["nothing is shown"];
  // A figure such as 10/10 is one token, and so is a bar of squares. A hyphen may end a line.
  for (const { 0: token, index } of text.matchAll(/[^\s-]+/g)) {
    const [first, last] = [places[index], places[index + token.length - 1]];
    const range = new Range();
    range.setStart(first.node, first.offset);
    range.setEnd(last.node, last.offset + 1);
    const boxes = [...range.getClientRects()].filter((box) => box.width);
    const isLower = (box) => box.top > boxes[0].top + boxes[0].height / 2;
    if (boxes.some(isLower)) faults.add(`"${token}" is split`);
    if (boxes.some((box) => box.right > innerWidth)) faults.add(`"${token}" overflows`);
  }
  return [...faults];
}
