export type Value = string | number | null | undefined;

function field(value: Value): string {
  if (value == null) return "";
  if (typeof value === "number") return String(value);
  // A spreadsheet would run such text as a formula, also after blanks. In many languages it begins
  // a new cell at a semicolon, whatever the quotes say.
  const inert = value.replace(/(?<=^|;)(?=[\s"]*[=+\-@])|^(?=[\t\r\n])/g, "'");
  return `"${inert.replaceAll('"', '""')}"`;
}

export function saveCsv(name: string, rows: Value[][]): void {
  // Excel needs the byte-order mark to read UTF-8.
  const text = `\ufeff${rows.map((row) => `${row.map(field).join(",")}\r\n`).join("")}`;
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  anchor.download = `${name.toLowerCase().replace(/\W+/g, "-")}.csv`;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}
