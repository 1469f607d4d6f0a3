import { max } from "d3-array";
import { useState } from "preact/hooks";
import { Cell, csvTitle } from "./columns";
import type { Column } from "./columns";
import { saveCsv } from "./csv";
import { count } from "./format";
import { useSorting } from "./sorting";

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
  const { sort, headings } = useSorting(columns, props.sortBy);
  const [filter, setFilter] = useState("");
  const [limit, setLimit] = useState(firstRows);

  const kept = sort(matching(rows, columns, filter));
  const shown = kept.filter((row, index) => index < limit || marked?.(row));
  const largest = columns.map((column) =>
    column.bar ? (max(rows, (row) => Math.abs(Number(column.value(row)))) ?? 0) : 0,
  );

  return (
    <div class="table">
      <div class="scroller">
        <table
          aria-label={name}
          class={columns.length > MOST_ROOMY_COLUMNS ? "crowded" : undefined}
        >
          <thead>
            <tr>{headings}</tr>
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
