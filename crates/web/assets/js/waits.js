// Draws the charts of the admin's page of waits.
import { uPlot } from "../vendor/uplot.js";
import { all, make } from "./dom.js";
import { text } from "./text.js";

const HEIGHT = 170;

/**
 * A canvas knows no CSS variables, so let an element work the colour out.
 * @param {string} name
 */
function colour(name) {
  const probe = document.body.appendChild(make("span"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

/** @param {number} seconds */
function duration(seconds) {
  const [amount, unit] = seconds < 1 ? [seconds * 1000, "ms"] : [seconds, "s"];
  return `${amount.toLocaleString(document.documentElement.lang, { maximumSignificantDigits: 3 })} ${unit}`;
}

/** @param {HTMLElement} frame */
function draw(frame) {
  /** @type {[number[], ...(number | null)[][]]} */
  const data = JSON.parse(frame.dataset.lines ?? "");
  const isDepth = data.length === 2;
  const format = isDepth ? String : duration;
  const lines = isDepth
    ? [[text("waits-deepest"), "accent"]]
    : [
        [text("waits-median"), "accent"],
        ["95%", "warn"],
        ["99%", "bad"],
      ];
  const axis = {
    stroke: colour("quiet"),
    grid: { stroke: colour("line"), width: 1 },
    ticks: { show: false },
  };
  const spansDays = data[0][data[0].length - 1] - data[0][0] > 2 * 86_400;
  const clock = new Intl.DateTimeFormat(
    document.documentElement.lang,
    spansDays ? { weekday: "short" } : { timeStyle: "short", hourCycle: "h23" },
  );
  const chart = new uPlot(
    {
      width: frame.clientWidth,
      height: HEIGHT,
      scales: {
        y: { range: (_chart, _least, most) => [0, Math.max((most ?? 0) * 1.1, isDepth ? 4 : 0.001)] },
      },
      axes: [
        { ...axis, size: 28, values: (_chart, ticks) => ticks.map((tick) => clock.format(tick * 1000)) },
        { ...axis, size: 60, values: (_chart, ticks) => ticks.map((tick) => format(tick)) },
      ],
      series: [
        {},
        ...lines.map(([label, tone]) => ({
          label,
          stroke: colour(tone),
          width: 2,
          points: { show: true, size: 4 },
          value: (/** @type {unknown} */ _chart, /** @type {number | null} */ value) =>
            value === null ? "–" : format(value),
        })),
      ],
    },
    data,
    frame,
  );
  new ResizeObserver(() => chart.setSize({ width: frame.clientWidth, height: HEIGHT })).observe(frame);
}

all("[data-lines]").forEach(draw);
