// A plot's scales and axes.
import { timeText } from "./times.js";

const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const LOGARITHMIC = 3;

export function scale({ scale: kind }, values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  if (kind === "log") {
    // Less than a decade might hold no round number to label.
    const room = Math.max(1.3, Math.sqrt(10 / (most / least)));
    return { time: false, distr: LOGARITHMIC, range: () => [least / room, most * room] };
  }
  if (kind === "time") {
    const room = Math.max(5, 0.02 * (most - least));
    return { time: true, range: () => [least - room, most + room] };
  }
  return { time: false, range: () => [-0.02 * most, 1.08 * most || 1] };
}

export function axis({ label, scale: kind }, look, upright) {
  return {
    ...(label && { label, labelSize: 20, labelFont: `12px ${look.family}` }),
    stroke: look.ink,
    font: `11px ${look.family}`,
    size: upright ? 44 : 28,
    space: upright ? 30 : 90,
    grid: { stroke: look.grid, width: 1 },
    ticks: { show: false },
    ...(kind === "log" && { splits: (_chart, _axis, least, most) => roundNumbers(least, most), filter: (_chart, splits) => splits }),
    values: (_chart, splits, _axis, _space, step) =>
      splits.map((value) => (kind === "time" ? timeText(new Date(1000 * value), timeFormat(step, splits)) : short.format(value))),
  };
}

function timeFormat(step, splits) {
  return step < 60 ? "second" : splits.at(-1) - splits[0] < 86_400 ? "minute" : "day";
}

function roundNumbers(least, most) {
  const steps = most / least > 300 ? [1] : [1, 2, 5];
  const numbers = [];
  for (let power = Math.floor(Math.log10(least)); power <= Math.log10(most); power++) {
    numbers.push(...steps.map((step) => step * 10 ** power));
  }
  return numbers.filter((number) => number >= least && number <= most);
}
