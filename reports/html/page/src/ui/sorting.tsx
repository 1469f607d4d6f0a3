import { useState } from "preact/hooks";
import type { Column } from "./columns";
import type { Value } from "./csv";

const collator = new Intl.Collator("en", { numeric: true });

function compare(a: Value, b: Value): number {
  if (typeof a === "string" || typeof b === "string") {
    return collator.compare(String(a ?? ""), String(b ?? ""));
  }
  return (a ?? -Number.MAX_VALUE) - (b ?? -Number.MAX_VALUE);
}

/** A table's order, and the headings that change it. Figures begin with the largest. */
export function useSorting<Row>(columns: Column<Row>[], firstTitle: string | undefined) {
  const [order, setOrder] = useState({ title: firstTitle, reversed: false });
  const sorter = columns.find((column) => column.title === order.title);
  const falling = Boolean(sorter?.format) !== order.reversed;

  const sort = (rows: Row[]) =>
    sorter
      ? rows.sort((a, b) => compare(sorter.value(a), sorter.value(b)) * (falling ? -1 : 1))
      : rows;
  const headings = columns.map((column) => (
    <th
      class={column.format ? "figure" : "text"}
      aria-sort={column !== sorter ? undefined : falling ? "descending" : "ascending"}
    >
      <button
        data-tip={column.help}
        onClick={() =>
          setOrder({ title: column.title, reversed: column === sorter && !order.reversed })
        }
      >
        {column.title}
      </button>
    </th>
  ));
  return { sort, headings };
}
