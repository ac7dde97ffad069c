import * as Plot from "@observablehq/plot";
import { wrapText } from "@/lib/wording";
import type { PlotSpec } from "./plot-figure";

export const PRINT_WIDTH = 560;
const PIXELS_PER_POINT = 4;
const TITLE_LINE = 17;
const TITLE_CHARACTERS = 70;
const PADDING = 16;

/** Drawing programs know no CSS variables, and a paper is white whatever the reader's screen. */
const PRINT_COLOURS: Record<string, string> = {
  "color-accent": "#0b6470",
  "color-edge": "#85857f",
  "color-surface": "#ffffff",
  "plot-background": "#ffffff",
};

function toSvg(spec: PlotSpec, title: string): string {
  const svg = Plot.plot({ width: PRINT_WIDTH, ...spec, figure: false });
  // A title ends in what must not be cut off, such as "simulated raters" or "In sample".
  const lines = wrapText(title, TITLE_CHARACTERS);
  const titleHeight = 9 + TITLE_LINE * lines.length;
  const box = {
    x: -PADDING,
    y: -PADDING - titleHeight,
    width: PRINT_WIDTH + 2 * PADDING,
    height: Math.ceil(spec.height) + 2 * PADDING + titleHeight,
  };
  const set = (element: Element, attributes: object): Element => {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    return element;
  };
  const create = (tag: string, attributes: object): Element =>
    set(document.createElementNS(svg.namespaceURI, tag), attributes);
  const heading = create("g", { "text-anchor": "start", "font-size": 13, "font-weight": "bold" });
  lines.forEach((line, index) => {
    const y = -12 - TITLE_LINE * (lines.length - 1 - index);
    heading.appendChild(create("text", { y })).textContent = line;
  });
  svg.querySelector("style")?.remove();
  svg.prepend(create("rect", { ...box, fill: "#ffffff" }), heading);
  set(svg, {
    ...{ viewBox: Object.values(box).join(" "), width: box.width, height: box.height },
    ...{ color: "#1b1d20", "font-family": "Helvetica, Arial, sans-serif", "font-size": 12 },
  });
  return new XMLSerializer()
    .serializeToString(svg)
    .replace(/="var\(--([\w-]+)\)"/g, (_, name: string) => `="${PRINT_COLOURS[name]}"`);
}

async function toPng(svg: Blob): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PIXELS_PER_POINT, image.height * PIXELS_PER_POINT);
  canvas.getContext("2d")!.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}

export async function saveChart(spec: PlotSpec, title: string, format: "svg" | "png"): Promise<void> {
  const svg = new Blob([toSvg(spec, title)], { type: "image/svg+xml" });
  const href = URL.createObjectURL(format === "svg" ? svg : await toPng(svg));
  const name =
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? "chart";
  Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
  URL.revokeObjectURL(href);
}
