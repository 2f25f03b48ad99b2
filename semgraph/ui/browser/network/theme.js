// Colour a network's nodes for the page's light or dark theme.

function themeOf(element) {
  const style = getComputedStyle(element);
  return { text: style.color, page: style.backgroundColor, font: style.fontFamily };
}

// Opaque, so that an edge does not show through a label.
function tint(hex, page, strength) {
  const behind = page.match(/[\d.]+/g);
  const mixed = [0, 1, 2].map((k) => {
    const own = parseInt(hex.substr(1 + 2 * k, 2), 16);
    return Math.round(strength * own + (1 - strength) * behind[k]);
  });
  return `rgb(${mixed})`;
}

function themed(node, theme, residual) {
  const target = node.layer === 0;
  const solid = node.color === residual;
  const background = target ? theme.text : tint(node.color, theme.page, node.strength);
  const border = target || node.shared ? theme.text : tint(node.color, theme.page, node.layer === 1 ? 1 : 0.6);
  const lit = { background, border: theme.text };
  const color = target ? theme.page : solid ? "#ffffff" : theme.text;
  return {
    ...node,
    borderWidth: node.shared ? 2.5 : 1,
    shapeProperties: { borderDashes: node.change === "lost" && [4, 3] },
    color: { background, border, hover: lit, highlight: lit },
    font: { size: node.font.size, face: theme.font, color, vadjust: 1 },
  };
}
