/** The name that `typed` was most likely meant to be, if any is close. Case, `-` and `_` count for nothing. */
export function nearest(typed: string, names: readonly string[]): string | undefined {
  const word = simplify(typed);
  const ranked = names
    .map((name) => ({ name, simple: simplify(name), distance: editDistance(word, simplify(name)) }))
    .sort((a, b) => a.distance - b.distance);
  const slip = ranked.find(({ distance }) => distance <= 1);
  const misspelt = ranked.find(({ simple, distance }) => distance <= simple.length / 3);
  const partial = ranked.find(({ simple }) => contains(simple, word) || contains(word, simple));
  return (slip ?? partial ?? misspelt)?.name;
}

function simplify(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[-_\s]/g, "");
}

// Shorter parts turn up by chance, as "id" does in "width".
function contains(whole: string, part: string): boolean {
  return part.length >= 4 && whole.includes(part);
}

/** How many letters must be added, dropped, changed or swapped with a neighbour. */
function editDistance(a: string, b: string): number {
  let twoAbove: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  const at = (row: readonly number[], column: number) => row[column] ?? Number.POSITIVE_INFINITY;
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const change = at(above, j) + (a[i] === b[j] ? 0 : 1);
      const swap = a[i] === b[j - 1] && a[i - 1] === b[j] ? at(twoAbove, j - 1) + 1 : change;
      row.push(Math.min(change, swap, at(above, j + 1) + 1, at(row, j) + 1));
    }
    [twoAbove, above] = [above, row];
  }
  return at(above, b.length);
}
