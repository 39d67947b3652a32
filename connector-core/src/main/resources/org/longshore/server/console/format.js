// Figures and times in words.

export const number = value => Number(value ?? 0).toLocaleString('en', { maximumFractionDigits: 1 });

export const counted = (value, noun) => `${number(value)} ${noun}${Number(value) === 1 ? '' : 's'}`;

export function size(bytes = 0) {
  const power = Math.min(5, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${number(bytes / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'][power]}`;
}

export function duration(seconds) {
  const [length, unit] = [[86400, 'd'], [3600, 'h'], [60, 'min']].find(([length]) => seconds >= 1.5 * length) ?? [1, 's'];
  return `${Math.round(Math.max(0, seconds) / length)} ${unit}`;
}

export function time(seconds) {
  const date = new Date(seconds * 1000);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], { hourCycle: 'h23', ...today ? { timeStyle: 'medium' } : { dateStyle: 'medium', timeStyle: 'short' } });
}

/** A message of the connector's as a sentence. One that starts with a name keeps its spelling. */
export const sentence = text => `${visible(text).replace(/^(the|its?|a|cannot|gave) /, word => word[0].toUpperCase() + word.slice(1))}.`.replace(/\.\.$/, '.');

/** A name with its control characters made visible. */
export const visible = name =>
  name.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, character => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
