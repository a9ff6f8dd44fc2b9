/**
 * Merges lists of nodes, each in the order of `all`, into their count and their first `most` names.
 * Only the lists' starts are sorted, since thousands of ports may be open on thousands of nodes each.
 */
export function nodeLister(all: string[], most = Infinity) {
  const places = new Map<string, number>();
  for (const name of all) if (!places.has(name)) places.set(name, places.size);
  return (lists: string[][]) => {
    const starts = lists.map(([first]) => (first === undefined ? places.size : places.get(first)!));
    const latestStart = Int32Array.from(starts).sort()[most] ?? Infinity;
    return {
      nodeCount: lists.reduce((sum, { length }) => sum + length, 0),
      nodes: lists
        .filter((_, index) => starts[index]! < latestStart)
        .flatMap((list) => list.slice(0, most))
        .sort((a, b) => places.get(a)! - places.get(b)!)
        .slice(0, most),
    };
  };
}
