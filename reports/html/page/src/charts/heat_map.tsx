import { extent, range } from "d3-array";
import { scaleLinear, scaleLog } from "d3-scale";
import { useRef } from "preact/hooks";
import { go, link, setting } from "../ui/address";
import { span } from "../ui/format";
import type { Format } from "../ui/format";
import { Raster, cellAt } from "./raster";
import type { Pixel } from "./raster";

interface HeatCell {
  row: number;
  column: number;
  value: number;
}

interface Props {
  /** Also names the setting that holds the zoom. */
  id: string;
  name: string;
  /** Of the rows and of the columns. */
  labels: string[];
  rowTitle: string;
  columnTitle: string;
  cells: HeatCell[];
  format: Format;
}

// One hue that grows more solid, so that the largest values stand out on either theme's ground.
const HUE = [213, 94, 0] as const;
const FAINTEST = 0.14;
const shade = (level: number): Pixel => [...HUE, 255 * (FAINTEST + (1 - FAINTEST) * level)];
const GRADIENT = `linear-gradient(90deg, rgba(${HUE}, ${FAINTEST}), rgb(${HUE}))`;
const MOST_TICKS = 8;

interface Window {
  top: number;
  left: number;
  size: number;
}

function clamped({ top, left, size }: Window, whole: number): Window {
  const side = Math.min(whole, Math.max(2, Math.round(size) || whole));
  const inside = (start: number) => Math.max(0, Math.min(whole - side, Math.round(start) || 0));
  return { top: inside(top), left: inside(left), size: side };
}

function Ticks({ labels, side }: { labels: string[]; side: "top" | "left" }) {
  const gap = Math.ceil(labels.length / MOST_TICKS);
  return (
    <div class={`ticks along-${side}`}>
      {range(0, labels.length, gap).map((index) => (
        <span style={{ [side]: span((index + 0.5) / labels.length) }}>
          {labels[index]?.split(/[–,]/)[0]}
        </span>
      ))}
    </div>
  );
}

export function HeatMap({ id, name, labels, rowTitle, columnTitle, cells, format }: Props) {
  const [top = 0, left = 0, size = 0] = setting(id).split("_").map(Number);
  const view = clamped({ top, left, size }, labels.length);
  const dragStart = useRef([0, 0]);
  const zoom = (next: Window) => ({ [id]: Object.values(clamped(next, labels.length)).join("_") });
  const around = (row: number, column: number, side: number) =>
    zoom({ top: view.top + row - side / 2, left: view.left + column - side / 2, size: side });

  const shown = new Map<number, number>();
  for (const cell of cells) {
    const [line, column] = [cell.row - view.top, cell.column - view.left];
    if (Math.min(line, column) < 0 || Math.max(line, column) >= view.size || !cell.value) continue;
    const key = line * view.size + column;
    shown.set(key, (shown.get(key) ?? 0) + cell.value);
  }
  const [least = 0, most = 0] = extent(shown.values());
  const isLogarithmic = most > 100 * least;
  const level = isLogarithmic ? scaleLog([least, most], [0, 1]) : scaleLinear([0, most], [0, 1]);

  const finishDrag = (event: MouseEvent) => {
    const [[x0 = 0, y0 = 0], [x1, y1]] = [dragStart.current, cellAt(event)];
    const side = 1 + Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0));
    if (view.size <= 2) return;
    if (side === 1) go(around(y1 + 0.5, x1 + 0.5, view.size / 2));
    else
      go(
        zoom({ top: view.top + Math.min(y0, y1), left: view.left + Math.min(x0, x1), size: side }),
      );
  };

  return (
    <div class="heat-map" style={{ "--side": `${Math.min(400, 120 + 30 * labels.length)}px` }}>
      <span class="row-title">{rowTitle}</span>
      <Ticks side="top" labels={labels.slice(view.top, view.top + view.size)} />
      <Raster
        name={name}
        columns={view.size}
        lines={view.size}
        paint={(set) =>
          shown.forEach((value, key) =>
            set(key % view.size, Math.floor(key / view.size), shade(level(value))),
          )
        }
        describe={(column, line) =>
          [
            format(shown.get(line * view.size + column) ?? 0),
            `${rowTitle}: ${labels[view.top + line]}`,
            `${columnTitle}: ${labels[view.left + column]}`,
          ].join("\n")
        }
        onMouseDown={(event) => (dragStart.current = cellAt(event))}
        onMouseUp={finishDrag}
      />
      <Ticks side="left" labels={labels.slice(view.left, view.left + view.size)} />
      <span class="column-title">{columnTitle}</span>
      <div class="ramp">
        {format(isLogarithmic ? least : 0)}
        <i style={{ background: GRADIENT }} />
        {format(most)}
        {isLogarithmic && " (log)"}
      </div>
      {labels.length > 2 && (
        <div class="zoom">
          <a href={link(around(view.size / 2, view.size / 2, view.size / 2))}>Zoom in</a>
          {view.size < labels.length ? (
            <a href={link({ [id]: null })}>Show all</a>
          ) : (
            "or click or drag"
          )}
        </div>
      )}
    </div>
  );
}
