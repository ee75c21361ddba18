// What the pages' scripts share. Text reaches a page only through textContent, so that it stays text.

const data = JSON.parse(document.getElementById("data").textContent);
// The most that toLocaleString takes in every browser.
const MAX_DECIMALS = 20;

// Returns one hand's number from those that packing.py has packed.
function unpack([least, width, bits], hand) {
  const bytes = atob(bits);
  let excess = 0;
  for (let at = hand * width; at < (hand + 1) * width; at++) {
    const byte = bytes.charCodeAt(Math.floor(at / 8));
    excess = 2 * excess + ((byte >> (7 - (at % 8))) & 1);
  }
  return least + excess;
}

// Returns the value as text. A negative count of decimals rounds to whole tens, hundreds and so on.
function fixed(value, decimals) {
  if (decimals < 0) {
    const lastDigit = 10 ** -decimals;
    return fixed(Math.round(value / lastDigit) * lastDigit, 0);
  }
  const digits = Math.min(decimals, MAX_DECIMALS);
  const shown = value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return /[1-9]/.test(shown) ? shown : shown.replace("-", "");
}

// Adds an element with this text to the parent, and returns it.
function addElement(parent, tag, text = "") {
  const element = document.createElement(tag);
  element.textContent = text;
  parent.appendChild(element);
  return element;
}

// Adds a row of "th" or "td" cells to the table, and returns it.
function addRow(table, tag, texts) {
  const row = table.insertRow();
  for (const text of texts) {
    addElement(row, tag, text);
  }
  return row;
}

// Adds the button of the hand at this position to a grid, and returns it.
function addHand(grid, hand, text) {
  const button = addElement(grid, "button");
  button.dataset.hand = data.classes[hand];
  addElement(button, "b", data.classes[hand]);
  button.append(text);
  return button;
}
