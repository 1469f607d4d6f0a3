import { TimeClass } from "../model/classes";
import { functionSums } from "../model/function_sums";
import { figure, placeColumn, text } from "../ui/columns";
import { percent, ratio, seconds } from "../ui/format";
import { Table } from "../ui/table";
import { isFound } from "../charts/flame_graph";
import { setting } from "../ui/address";
import { functionLink } from "./shared";
import type { ViewProps } from "./shared";
import { classColour } from "./site_table";
import type { FunctionSum } from "../model/function_sums";

export function FunctionTable({ report, selection, brief }: ViewProps & { brief?: boolean }) {
  const compute = selection.account()[TimeClass.Compute];
  const detail = [
    text<FunctionSum>("Module", (row) => row.module, { optional: true }),
    placeColumn<FunctionSum>(),
    figure<FunctionSum>("With callees", seconds, (row) => row.total),
  ];
  return (
    <Table<FunctionSum>
      name="Functions"
      rows={selection.get(functionSums).filter((row) => isFound(row.name, setting("find")))}
      sortBy="Self"
      firstRows={brief ? (report.groups.length > 6 ? 13 : 8) : 20}
      columns={[
        text("Function", (row) => row.name, {
          wide: true,
          show: (row) => <a href={functionLink(row.name)}>{row.name}</a>,
        }),
        ...(brief ? [] : detail),
        figure("Of compute", percent, (row) => ratio(row.self, compute)),
        figure("Self", seconds, (row) => row.self, { bar: classColour(report, TimeClass.Compute) }),
      ]}
    />
  );
}
