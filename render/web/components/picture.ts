// Saves a chart, with its title and legend, as a PNG.
import { element } from "../dom";
import { shade, themed } from "../theme";
import { font, type Plot } from "./plot";

export interface LegendEntry {
  label: string;
  colour: string;
  size: string;
}

/** Each remark is a line under the title. The picture is as wide as its longest text needs. */
export function savePicture(plot: Plot, title: string, remarks: string[], legend: LegendEntry[]): void {
  const chart = plot.canvas;
  const picture = element("canvas");
  const context = picture.getContext("2d");
  if (!chart || !context) return;
  const widest = (texts: string[]) => Math.max(0, ...texts.map((text) => context.measureText(text).width));
  const [width, height] = [chart.width / devicePixelRatio, chart.height / devicePixelRatio];
  context.font = font;
  const top = 48 + 18 * remarks.length;
  const right = width + 50 + widest(legend.map(({ label }) => label)) + widest(legend.map(({ size }) => size));
  picture.width = (Math.max(right, 20 + widest(remarks)) + 20) * devicePixelRatio;
  picture.height = (top + Math.max(height, 20 * legend.length + 10) + 12) * devicePixelRatio;

  context.fillStyle = themed("card");
  context.fillRect(0, 0, picture.width, picture.height);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.drawImage(chart, 8, top, width, height);
  const write = (text: string, x: number, y: number, ink: string, textAlign = "left") => {
    Object.assign(context, { fillStyle: themed(ink), textAlign });
    context.fillText(text, x, y);
  };
  context.font = "600 17px system-ui, sans-serif";
  write(title, 20, 30, "text");
  context.font = font;
  remarks.forEach((remark, i) => write(remark, 20, 50 + 18 * i, "quiet"));
  legend.forEach(({ label, colour, size }, i) => {
    context.fillStyle = shade(colour);
    context.fillRect(width + 16, top + 10 + 20 * i, 11, 11);
    write(label, width + 34, top + 20 + 20 * i, "text");
    write(size, right, top + 20 + 20 * i, "quiet", "right");
  });
  element("a", { href: picture.toDataURL(), download: "heap.png" }).click();
}
