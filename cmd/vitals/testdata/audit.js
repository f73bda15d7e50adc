// Lists what makes the page hard to read or to use. The contrast is WCAG's AA.
(() => {
  const faults = new Set();
  const name = (element) => element.outerHTML.slice(0, 120).replace(/\s+/g, " ");
  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const luminance = (colour) => {
    const [r, g, b] = channels(colour).map((c) => c / 255).map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const ground = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return channels(colour)[3] === 0 ? ground(element.parentElement) : colour;
  };
  const wantContrast = (element, colour, least) => {
    const [darker, lighter] = [luminance(colour), luminance(ground(element))].sort((a, b) => a - b);
    const contrast = (lighter + 0.05) / (darker + 0.05);
    if (contrast < least) faults.add(`${colour} on ${ground(element)} has a contrast of ${contrast.toFixed(2)}`);
  };

  for (const element of document.querySelectorAll("body *")) {
    const style = getComputedStyle(element);
    if ([...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())) {
      wantContrast(element, element instanceof SVGElement ? style.fill : style.color, 4.5);
    }
    if (element.matches(".chart .part")) wantContrast(element, style.fill, 3);
    if (element.matches(".field input")) wantContrast(element, style.borderColor, 3);
  }
  for (const field of document.querySelectorAll("input:not([type=hidden]), select, textarea")) {
    if (field.labels.length === 0) faults.add(`no label: ${name(field)}`);
  }
  for (const control of document.querySelectorAll("a, button, summary")) {
    if (!control.textContent.trim() && !control.ariaLabel) faults.add(`no name: ${name(control)}`);
  }
  for (const picture of document.querySelectorAll("svg:not(svg svg)")) {
    if (!picture.ariaLabel && picture.ariaHidden !== "true") faults.add(`no text for ${name(picture)}`);
  }
  for (const card of [document.documentElement, ...document.querySelectorAll(".card")]) {
    if (card.scrollWidth > card.clientWidth) faults.add(`too wide: ${name(card)}`);
  }
  if (document.querySelectorAll("h1").length !== 1) faults.add("not exactly one main heading");
  if (document.querySelector("script, style, [style]")) faults.add("script or style that the policy would block");
  return [...faults];
})();
