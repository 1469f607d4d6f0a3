import type { ComponentChildren } from "preact";
import type { Value } from "./csv";
import { byteRate, bytes, count, percent, place, seconds, span } from "./format";
import type { Figure, Format } from "./format";

export interface Column<Row> {
  title: string;
  help?: string;
  /** Sorts, filters and goes into the CSV. */
  value: (row: Row) => Value;
  /** Makes it a column of figures. */
  format?: Format;
  /** Replaces the plain value on the screen. */
  show?: (row: Row) => ComponentChildren;
  /** A colour for bars in proportion to the column's largest figure. */
  bar?: string | ((row: Row) => string);
  /** Takes the spare width, and is cut short when there is too little. */
  wide?: boolean;
  /** Left out when no row has a value other than zero. */
  optional?: boolean;
}

type More<Row> = Partial<Column<Row>>;

export function text<Row>(
  title: string,
  value: (row: Row) => Value,
  more?: More<Row>,
): Column<Row> {
  return { title, value, ...more };
}

export function figure<Row>(
  title: string,
  format: Format,
  value: (row: Row) => Figure,
  more?: More<Row>,
): Column<Row> {
  return { title, format, value, ...more };
}

export function visits<Row>(value: (row: Row) => Figure, title = "Visits"): Column<Row> {
  return figure(title, count, value, { optional: true });
}

export function placeColumn<Row extends { file?: string | null; line?: Figure }>(): Column<Row> {
  return text("Source", (row) => place(row.file, row.line), { optional: true });
}

const UNITS = new Map([
  [seconds, " (s)"],
  [bytes, " (bytes)"],
  [byteRate, " (bytes/s)"],
  [percent, " (fraction)"],
]);

export function csvTitle<Row>({ title, format }: Column<Row>): string {
  return title + ((format && UNITS.get(format)) ?? "");
}

export function Cell<Row>(props: { column: Column<Row>; row: Row; largest: number }) {
  const { column, row, largest } = props;
  const value = column.value(row);
  if (!column.format) {
    return (
      <td class={column.wide ? "wide" : "text"} data-tip-if-cut={value ?? undefined}>
        {column.show ? column.show(row) : value}
      </td>
    );
  }
  const amount = typeof value === "number" ? value : null;
  const background = typeof column.bar === "function" ? column.bar(row) : column.bar;
  return (
    <td class="figure">
      {column.show ? column.show(row) : column.format(amount)}
      {background && (
        <span class="meter">
          <i style={{ width: span(largest ? Math.abs(amount ?? 0) / largest : 0), background }} />
        </span>
      )}
    </td>
  );
}
