// Saves a chart, with its title and legend, as a PNG.
import { element } from "../dom";
import { themed } from "../theme";
import { font, type Plot } from "./plot";

export function savePicture(plot: Plot, title: string, legend: { label: string; colour: string }[]): void {
  const chart = plot.canvas;
  const picture = element("canvas");
  const context = picture.getContext("2d");
  if (!chart || !context) return;
  const [width, height] = [chart.width / devicePixelRatio, chart.height / devicePixelRatio];
  picture.width = (width + 300) * devicePixelRatio;
  picture.height = (Math.max(height, 20 * legend.length) + 60) * devicePixelRatio;
  context.fillStyle = themed("card");
  context.fillRect(0, 0, picture.width, picture.height);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.drawImage(chart, 8, 48, width, height);
  Object.assign(context, { font: "600 17px system-ui, sans-serif", fillStyle: themed("text") });
  context.fillText(title, 20, 30);
  context.font = font;
  legend.forEach(({ label, colour }, i) => {
    context.fillStyle = colour;
    context.fillRect(width + 16, 58 + 20 * i, 11, 11);
    context.fillStyle = themed("text");
    context.fillText(label, width + 34, 68 + 20 * i, 256);
  });
  element("a", { href: picture.toDataURL(), download: "heap.png" }).click();
}
