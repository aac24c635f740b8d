// Figures as the terminal summary spells them.

const UNITS = ["B", "kB", "MB", "GB", "TB", "PB", "EB"];

function threeDigits(value: number): string {
  return value.toFixed(value < 9.995 ? 2 : value < 99.95 ? 1 : 0);
}

function scaled(bytes: number, digits: (value: number) => string): string {
  let unit = 0;
  for (; bytes >= 999.5 && unit < UNITS.length - 1; unit++) bytes /= 1000;
  return `${unit === 0 ? bytes.toFixed(0) : digits(bytes)} ${UNITS[unit] ?? ""}`;
}

export const showBytes = (bytes: number) => scaled(bytes, threeDigits);

export const showError = (error = 0) => (error > 0 ? `±${showBytes(error)}` : "");

export const showByteSeconds = (area: number) => `${showBytes(area)}·s`;

/** Without trailing zeroes, for an axis. */
export const showRoundBytes = (bytes: number) =>
  bytes === 0 ? "0" : scaled(bytes, (value) => String(+value.toPrecision(4)));

export const showChange = (change: number, show = showBytes) =>
  `${change < 0 ? "−" : "+"}${show(Math.abs(change))}`;

export function showSeconds(seconds: number): string {
  const decimals =
    seconds >= 100 ? 1 : seconds >= 0.1 || seconds === 0 ? 2 : seconds >= 0.01 ? 3 : 4;
  return `${seconds.toFixed(decimals)} s`;
}

/** With enough decimals to tell apart the moments of a range this long. */
export function showMoment(time: number, length: number): string {
  const decimals = Math.ceil(2 - Math.log10(length || 1));
  return `${time.toFixed(Math.min(9, Math.max(time < 100 ? 2 : 0, decimals)))} s`;
}

export function showDuration(seconds: number): string {
  if (seconds === 0) return "0";
  if (seconds >= 0.9995) return showSeconds(seconds);
  return seconds >= 0.0009995
    ? `${threeDigits(seconds * 1e3)} ms`
    : `${threeDigits(seconds * 1e6)} µs`;
}

export function showShare(part: number, whole = 1): string {
  const percent = whole > 0 ? (100 * part) / whole : 0;
  if (percent > 0 && percent < 0.05) return "<0.1%";
  return `${percent.toFixed(percent > 0 && percent < 9.95 ? 1 : 0)}%`;
}

export function showCount(count: number, one?: string, many = `${one ?? ""}s`): string {
  const digits = count.toFixed(0).replace(/\B(?=(\d{3})+$)/g, ",");
  return one ? `${digits} ${count === 1 ? one : many}` : digits;
}

export const baseName = (path: string) => path.replace(/^.*[/\\]/, "");

/** "src/Agg.hs:37:5-20" and "src/Agg.hs:(37,5)-(39,2)" are both "Agg.hs:37". */
export const shortLocation = (location: string) =>
  baseName(location).replace(/:\(?(\d+)[\d:,()-]*$/, ":$1");

/** A command line without the folder of its program. */
export const shortCommand = (command: string) => command.replace(/^\S*[/\\]/, "");

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
