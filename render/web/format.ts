// Numbers as the command line writes them, for the figures that follow the pointer and the zoom.

export type Format = (value: number) => string;
type Scale = [size: number, name: string];

const threeDigits: Format = (value) => value.toFixed(Math.abs(value) >= 99.95 ? 0 : Math.abs(value) >= 9.995 ? 1 : 2);

export function byteScale(value: number): Scale {
  const names = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
  let power = 0;
  while (power + 1 < names.length && Math.abs(value) >= 1023.5 * 1024 ** power) power++;
  return [1024 ** power, names[power]];
}

export function timeScale(value: number): Scale {
  if (value >= 3 * 86400) return [86400, "d"];
  if (value >= 3 * 3600) return [3600, "h"];
  if (value >= 300) return [60, "min"];
  if (value >= 0.9995 || value === 0) return [1, "s"];
  return value >= 0.9995e-3 ? [1e-3, "ms"] : [1e-6, "µs"];
}

export const bytes: Format = (value) => {
  const [size, name] = byteScale(value);
  return `${size === 1 ? Math.round(value) : threeDigits(value / size)} ${name}`;
};

export const seconds: Format = (value) => {
  const [size, name] = timeScale(value);
  return value === 0 ? "0 s" : `${threeDigits(value / size)} ${name}`;
};

export const byteChange: Format = (value) => (value >= 0.5 ? "+" : "") + bytes(value);
export const count: Format = (value) => Math.round(value).toLocaleString("en-US");
export const countOf = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${count(amount)} ${amount === 1 ? noun : plural}`;
export const percent: Format = (value) =>
  value > 0 && value < 0.05 ? "<0.1%" : `${value.toFixed(value >= 99.95 ? 0 : 1)}%`;

/** How an axis shows its values. */
export interface Quantity {
  format: Format;
  scale: (highest: number) => Scale;
}

export const sizes: Quantity = { format: bytes, scale: byteScale };
export const times: Quantity = { format: seconds, scale: timeScale };
export const shares: Quantity = { format: percent, scale: () => [1, "%"] };
export const counts: Quantity = { format: count, scale: () => [1, ""] };
export const ordinals: Quantity = { format: (value) => `census ${count(value)}`, scale: () => [1, ""] };
export const rates: Quantity = {
  format: (value) => `${bytes(value)}/s`,
  scale: (highest) => [byteScale(highest)[0], `${byteScale(highest)[1]}/s`],
};
