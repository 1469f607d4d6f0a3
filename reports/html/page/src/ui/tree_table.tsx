import { useState } from "preact/hooks";
import { Cell, text } from "./columns";
import type { Column } from "./columns";
import { count } from "./format";
import { Swatch } from "./layout";
import { useSorting } from "./sorting";
import { CsvButton } from "./table";

export interface Branch {
  key: string;
  name: string;
  colour: string;
  href: string;
  startsOpen: boolean;
  /** Asked for only when shown, as a whole tree can be vast. */
  children: () => this[];
}

interface Props<Node> {
  name: string;
  roots: Node[];
  /** The last one sorts at first. Siblings are sorted among themselves. */
  columns: Column<Node>[];
  /** What fills a column's bar. */
  total: number;
}

const FIRST_ROWS = 30;
const MORE_ROWS = 200;
const INDENT = 12;
const DEEPEST_INDENT = 36;

export function TreeTable<Node extends Branch>({ name, roots, columns, total }: Props<Node>) {
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const [limit, setLimit] = useState(FIRST_ROWS);
  const { sort, headings } = useSorting(
    [text<Node>("Name", (node) => node.name), ...columns],
    columns.at(-1)?.title,
  );

  const rows: { node: Node; id: string; depth: number; open: boolean | undefined }[] = [];
  const pending = sort([...roots])
    .map((node) => ({ node, id: node.key, depth: 0 }))
    .reverse();
  for (let next; rows.length < limit && (next = pending.pop());) {
    const { node, id, depth } = next;
    const children = node.children();
    const open = children.length ? (toggled[id] ?? node.startsOpen) : undefined;
    rows.push({ node, id, depth, open });
    for (const child of open ? sort(children).reverse() : []) {
      pending.push({ node: child, id: `${id}/${child.key}`, depth: depth + 1 });
    }
  }

  type Row = (typeof rows)[number];
  const csvColumns: Column<Row>[] = [
    text("Depth", (row) => row.depth),
    text("Name", (row) => row.node.name),
    ...columns.map(({ title, format, value }) => ({
      title,
      format,
      value: (row: Row) => value(row.node),
    })),
  ];

  return (
    <div class="table tree">
      <div class="scroller">
        <table aria-label={name}>
          <thead>
            <tr>{headings}</tr>
          </thead>
          <tbody>
            {rows.map(({ node, id, depth, open }) => (
              <tr key={id}>
                <td
                  class="wide"
                  style={{ paddingLeft: 8 + INDENT * Math.min(depth, DEEPEST_INDENT) }}
                  data-tip-if-cut={node.name}
                >
                  {open === undefined ? (
                    <span class="twisty" />
                  ) : (
                    <button
                      class="twisty"
                      aria-expanded={open}
                      aria-label={`Open or close ${node.name}`}
                      onClick={() => setToggled({ ...toggled, [id]: !open })}
                    >
                      {open ? "▾" : "▸"}
                    </button>
                  )}
                  <Swatch colour={node.colour} />
                  <a href={node.href}>{node.name}</a>
                </td>
                {columns.map((column) => (
                  <Cell column={column} row={node} largest={total} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="table-tools">
        {pending.length > 0 && (
          <button class="plain" onClick={() => setLimit(limit + MORE_ROWS)}>
            Show more than {count(rows.length)} rows
          </button>
        )}
        <span class="spacer" />
        <CsvButton name={name} rows={rows} columns={csvColumns} />
      </div>
    </div>
  );
}
