import { max } from "d3-array";
import { useState } from "preact/hooks";
import { Cell, csvTitle } from "./columns";
import type { Column } from "./columns";
import { saveCsv } from "./csv";
import type { Value } from "./csv";
import { count } from "./format";

interface Props<Row> {
  name: string;
  rows: Row[];
  columns: Column<Row>[];
  /** The title of the column that sorts at first. */
  sortBy?: string;
  marked?: (row: Row) => boolean;
  firstRows?: number;
}

const MORE_ROWS = 100;
const MOST_ROOMY_COLUMNS = 9;
const collator = new Intl.Collator("en", { numeric: true });

function compare(a: Value, b: Value): number {
  if (typeof a === "string" || typeof b === "string") {
    return collator.compare(String(a ?? ""), String(b ?? ""));
  }
  return (a ?? -Number.MAX_VALUE) - (b ?? -Number.MAX_VALUE);
}

function matching<Row>(rows: Row[], columns: Column<Row>[], filter: string): Row[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return [...rows];
  const searched = columns.filter((column) => !column.format);
  return rows.filter((row) => {
    const line = searched.map((column) => column.value(row) ?? "").join(" ");
    return words.every((word) => line.toLowerCase().includes(word));
  });
}

export function CsvButton<Row>(props: { name: string; rows: Row[]; columns: Column<Row>[] }) {
  const { name, rows, columns } = props;
  const save = () =>
    saveCsv(name, [
      columns.map(csvTitle),
      ...rows.map((row) => columns.map((column) => column.value(row))),
    ]);
  return (
    <button class="plain" onClick={save} aria-label={`Save CSV: ${name}`}>
      Save CSV
    </button>
  );
}

export function Table<Row>({ name, rows, marked, firstRows = 15, ...props }: Props<Row>) {
  const columns = props.columns.filter((column) => !column.optional || rows.some(column.value));
  const [order, setOrder] = useState({ title: props.sortBy, reversed: false });
  const [filter, setFilter] = useState("");
  const [limit, setLimit] = useState(firstRows);

  const sorter = columns.find((column) => column.title === order.title);
  const falling = Boolean(sorter?.format) !== order.reversed;
  const kept = matching(rows, columns, filter);
  if (sorter) kept.sort((a, b) => compare(sorter.value(a), sorter.value(b)) * (falling ? -1 : 1));
  const shown = kept.filter((row, index) => index < limit || marked?.(row));
  const largest = columns.map((column) =>
    column.bar ? (max(rows, (row) => Math.abs(Number(column.value(row)))) ?? 0) : 0,
  );

  const heading = (column: Column<Row>) => (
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
  );

  return (
    <div class="table">
      <div class="scroller">
        <table
          aria-label={name}
          class={columns.length > MOST_ROOMY_COLUMNS ? "crowded" : undefined}
        >
          <thead>
            <tr>{columns.map(heading)}</tr>
          </thead>
          <tbody>
            {shown.map((row) => (
              <tr class={marked?.(row) ? "marked" : undefined}>
                {columns.map((column, index) => (
                  <Cell column={column} row={row} largest={largest[index] ?? 0} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="table-tools">
        {(rows.length > 4 || filter) && (
          <input
            type="search"
            placeholder="Filter rows"
            aria-label={`Filter rows: ${name}`}
            value={filter}
            onInput={(event) => setFilter(event.currentTarget.value)}
          />
        )}
        <span class="muted">
          {!rows.length && "Nothing in this selection"}
          {shown.length < rows.length && `${count(shown.length)} of ${count(rows.length)} rows`}
        </span>
        {shown.length < kept.length && (
          <button class="plain" onClick={() => setLimit(limit + MORE_ROWS)}>
            Show more
          </button>
        )}
        <span class="spacer" />
        <CsvButton name={name} rows={kept} columns={columns} />
      </div>
    </div>
  );
}
