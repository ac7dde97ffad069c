/** The name, or the name with the first number after it that makes it new. */
export function freeName(name: string, taken: { name: string }[]): string {
  const names = new Set(taken.map((other) => other.name));
  let free = name;
  for (let number = 2; names.has(free); number++) free = `${name} ${number}`;
  return free;
}
