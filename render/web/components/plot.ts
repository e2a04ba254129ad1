// A time chart on uPlot: round axes, a tooltip, and zooming by pointer or keyboard.
import uPlot from "uplot";
import type { Curve, Layer, Marker } from "../data";
import { box, element, note, refill, swatch, type Child } from "../dom";
import type { Quantity } from "../format";
import { setZoom, zoom, type Span } from "../state";
import { shade, themed } from "../theme";

export const font = "12px system-ui, sans-serif";

export interface PlotSpec {
  description: string;
  height: number;
  zoomKey: string;
  clockLabel: string;
  x: Quantity;
  y: Quantity;
  span: Span;
  range: Span;
  data: uPlot.AlignedData;
  series: uPlot.Series[];
  bands?: uPlot.Band[];
  overlays?: Curve[];
  markers?: Marker[];
  hideValueAxis?: boolean;
  /** Stands in the middle of a chart that has nothing to draw. */
  message?: string;
  tooltip: (index: number, value: number) => Child[];
  onClick?: (index: number, value: number) => void;
}

export const tooltipRow = (colour: string, label: string, figure: string, current = false): HTMLElement =>
  box(
    current ? "row current" : "row",
    swatch(colour),
    element("span", { className: "name" }, label),
    element("b", {}, figure),
  );

export const legendEntry = ({ colour, label }: Layer, size: string, className = ""): HTMLElement =>
  box(
    `entry ${className}`,
    swatch(colour),
    element("span", { className: "name" }, label),
    element("span", { className: "size" }, size),
  );

function axis(quantity: Quantity, gap: number): uPlot.Axis {
  return {
    stroke: themed("quiet"),
    font,
    ticks: { show: false },
    grid: { stroke: themed("grid"), width: 1 },
    splits: (plot, index, low, high) => {
      const [unit] = quantity.scale(high);
      const rough = ((high - low) / unit) * (gap / ((index ? plot.bbox.height : plot.bbox.width) / devicePixelRatio));
      const power = 10 ** Math.floor(Math.log10(rough));
      const step =
        Math.max(
          quantity.scale(high)[1] === "" ? 1 : 0,
          ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10) * power,
        ) * unit;
      const first = Math.ceil(low / step - 1e-9);
      return Array.from(
        { length: Math.min(100, Math.floor(high / step + 1e-9) - first + 1) || 0 },
        (_, i) => (first + i) * step,
      );
    },
    values: (plot, ticks, index) => {
      const [unit, name] = quantity.scale(plot.scales[index ? "y" : "x"].max ?? 0);
      return ticks.map((tick) =>
        tick === 0 ? "0" : `${Number((tick / unit).toPrecision(10))}${name === "%" ? "" : " "}${name}`,
      );
    },
  };
}

function drawOverlays(plot: uPlot, curves: Curve[]): void {
  const { ctx, bbox } = plot;
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  for (const { times, values, colour } of curves) {
    ctx.beginPath();
    times.forEach((time, i) => ctx.lineTo(plot.valToPos(time, "x", true), plot.valToPos(values[i], "y", true)));
    for (const [style, width] of [
      [themed("card"), 3.5],
      [shade(colour), 1.5],
    ] as const) {
      Object.assign(ctx, { strokeStyle: style, lineWidth: width * devicePixelRatio, lineJoin: "round" });
      ctx.stroke();
    }
  }
  ctx.restore();
}

/** Every marker gets a tick, and those with room for their text a rule as well. */
function drawMarkers(plot: uPlot, markers: Marker[]): void {
  const { ctx, bbox } = plot;
  const pixel = devicePixelRatio;
  ctx.save();
  Object.assign(ctx, {
    font: font.replace("12px", `${12 * pixel}px`),
    fillStyle: themed("quiet"),
    textAlign: "left",
    textBaseline: "top",
  });
  let free = 0;
  for (const [time, text] of markers) {
    const x = Math.round(plot.valToPos(time, "x", true));
    if (x < bbox.left || x > bbox.left + bbox.width) continue;
    ctx.fillRect(x, bbox.top - 5 * pixel, pixel, 5 * pixel);
    const right = x < free ? Infinity : x + 4 * pixel + ctx.measureText(text).width;
    if (right > ctx.canvas.width) continue;
    ctx.fillText(text, x + 4 * pixel, bbox.top - 21 * pixel);
    for (let y = bbox.top - 21 * pixel; y < bbox.top + bbox.height; y += 6 * pixel)
      ctx.fillRect(x, y, pixel, 3 * pixel);
    free = right + 12 * pixel;
  }
  ctx.restore();
}

function zoomByKey(key: string, { span, zoomKey }: PlotSpec): boolean {
  const [from, to] = zoom(zoomKey) ?? span;
  const moves: Record<string, [shift: number, factor: number]> = {
    "+": [0, 0.5],
    "=": [0, 0.5],
    "-": [0, 2],
    ArrowLeft: [-0.25, 1],
    ArrowRight: [0.25, 1],
    Escape: [0, Infinity],
  };
  if (!(key in moves)) return false;
  const [shift, factor] = moves[key];
  const width = (to - from) * factor;
  const start = Math.max(span[0], Math.min((from + to - width) / 2 + shift * width, span[1] - width));
  setZoom(width >= span[1] - span[0] ? undefined : [start, start + width], zoomKey);
  return true;
}

const key = (name: string) => element("kbd", {}, name);
export const zoomHelp = (...more: Child[]): HTMLElement =>
  note(
    "Drag sideways to zoom. With the chart in focus, ",
    key("+"),
    " and ",
    key("−"),
    " zoom, ",
    key("←"),
    " and ",
    key("→"),
    " move, and ",
    key("Esc"),
    " shows the whole run. Your browser's Back undoes a step. ",
    ...more,
  );

/** Pointer events, since uPlot's own dragging knows only the mouse. */
function followPointer(chart: uPlot, { zoomKey, onClick }: PlotSpec): void {
  const { over } = chart;
  const along = (event: PointerEvent) =>
    Math.max(0, Math.min(over.clientWidth, event.clientX - over.getBoundingClientRect().left));
  const mark = (from: number, to: number) =>
    chart.setSelect({ left: Math.min(from, to), width: Math.abs(to - from), top: 0, height: over.clientHeight }, false);
  let start: number | undefined;
  over.onpointerdown = (event) => {
    if (event.button !== 0) return;
    start = along(event);
    over.setPointerCapture(event.pointerId);
  };
  over.onpointermove = (event) => start !== undefined && mark(start, along(event));
  over.onpointercancel = () => ((start = undefined), mark(0, 0));
  over.onpointerup = (event) => {
    if (start === undefined) return;
    const [left, right] = [start, along(event)].sort((a, b) => a - b);
    start = undefined;
    mark(0, 0);
    if (right - left > 5) setZoom([chart.posToVal(left, "x"), chart.posToVal(right, "x")], zoomKey);
    else onClick?.(chart.posToIdx(left), chart.posToVal(event.clientY - over.getBoundingClientRect().top, "y"));
  };
}

export class Plot {
  private readonly tip = box("tooltip");
  readonly root = element("div", { className: "plot", tabIndex: 0, role: "img" });
  private chart?: uPlot;
  private spec?: PlotSpec;

  constructor() {
    this.root.onkeydown = (event) => {
      if (this.spec && !event.ctrlKey && !event.metaKey && zoomByKey(event.key, this.spec)) event.preventDefault();
    };
    new ResizeObserver(() => {
      if (this.spec && this.chart?.width !== this.root.clientWidth) this.draw(this.spec);
    }).observe(this.root);
  }

  get canvas(): HTMLCanvasElement | undefined {
    return this.chart?.ctx.canvas;
  }

  /** A plot that is not in the document yet is drawn once it has a width. */
  draw(spec: PlotSpec): void {
    this.spec = spec;
    this.root.style.height = `${spec.height}px`;
    this.root.ariaLabel = `${spec.description}. Plus and minus zoom, the arrow keys move, and Escape shows all.`;
    if (this.root.clientWidth === 0) return;
    this.chart?.destroy();
    const chart = new uPlot(this.options(spec), spec.data, this.root);
    this.chart = chart;
    this.tip.hidden = true;
    chart.over.append(this.tip);

    if (spec.message) chart.over.append(box("message", spec.message));
    followPointer(chart, spec);
  }

  private options(spec: PlotSpec): uPlot.Options {
    const { markers = [], overlays = [], zoomKey } = spec;
    const span = zoom(zoomKey) ?? spec.span;
    return {
      width: this.root.clientWidth,
      height: spec.height,
      padding: [markers.length ? 26 : 10, 20, 0, 0],
      legend: { show: false },
      cursor: {
        y: false,
        points: { show: false },
        bind: { mousedown: () => null, dblclick: () => null },
      },
      scales: { x: { time: false, range: span }, y: { range: spec.range } },
      axes: [
        {
          ...axis(spec.x, 70),
          grid: { show: false },
          size: 26,
          label: spec.clockLabel,
          labelFont: font,
          labelSize: 16,
        },
        { ...axis(spec.y, 42), size: 72, show: !spec.hideValueAxis },
      ],
      series: [{}, ...spec.series.map((series) => ({ points: { show: false }, ...series }))],
      bands: spec.bands,
      hooks: {
        draw: [(chart) => drawOverlays(chart, overlays), (chart) => drawMarkers(chart, markers)],
        setCursor: [(chart) => this.showTip(chart, spec)],
      },
    };
  }

  private showTip(chart: uPlot, spec: PlotSpec): void {
    const { idx, left = -1, top = 0 } = chart.cursor;
    this.tip.hidden = idx === null || idx === undefined || left < 0 || spec.message !== undefined;
    if (idx === null || idx === undefined) return;
    refill(this.tip, box("head", spec.x.format(spec.data[0][idx])), ...spec.tooltip(idx, chart.posToVal(top, "y")));
    const fitsRight = left + 16 + this.tip.offsetWidth < chart.over.clientWidth;
    this.tip.style.left = `${fitsRight ? left + 16 : Math.max(-60, left - 16 - this.tip.offsetWidth)}px`;
  }
}
