const FACTORS: Readonly<Record<string, number>> = {
  n: 1e-9,
  u: 1e-6,
  m: 1e-3,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
  P: 1e15,
  E: 1e18,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
  Pi: 2 ** 50,
  Ei: 2 ** 60,
};

/** The value of a Kubernetes quantity, or undefined for other text. */
export function parseQuantity(quantity: string | number): number | undefined {
  if (typeof quantity === 'number') return quantity;
  const match = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+))(?:([KMGTPE]i|[numkMGTPE])|[eE][+-]?\d+)?$/.exec(quantity);
  if (!match) return undefined;
  const [, digits, suffix] = match;
  const value = suffix ? Number(digits) * (FACTORS[suffix] ?? 1) : Number(quantity);
  // 700 * 0.001 is not the same double as 0.7.
  return Number.isInteger(value) ? value : Number(value.toPrecision(15));
}

/** Quantities by resource name, as the API server stores them. */
export function quantitiesAsText(amounts: Readonly<Record<string, string | number>> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(amounts).map(([name, amount]) => [name, String(amount)]));
}
