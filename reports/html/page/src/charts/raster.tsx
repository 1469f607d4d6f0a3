import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Red, green, blue and opacity, each from 0 to 255. */
export type Pixel = [number, number, number, number];

interface Props extends JSX.HTMLAttributes<HTMLCanvasElement> {
  name: string;
  columns: number;
  lines: number;
  paint: (set: (column: number, line: number, pixel: Pixel) => void) => void;
  describe: (column: number, line: number) => string;
}

export function cellAt(event: MouseEvent): [number, number] {
  const canvas = event.currentTarget as HTMLCanvasElement;
  const box = canvas.getBoundingClientRect();
  const index = (share: number, size: number) =>
    Math.max(0, Math.min(size - 1, Math.floor(share * size)));
  return [
    index((event.clientX - box.left) / box.width, canvas.width),
    index((event.clientY - box.top) / box.height, canvas.height),
  ];
}

/** A grid with one pixel for each cell, which the browser stretches: quick at any size. */
export function Raster({ name, columns, lines, paint, describe, ...attributes }: Props) {
  const ref = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (!columns || !lines) return;
    const image = new ImageData(columns, lines);
    const { data } = image;
    paint((column, line, pixel) => {
      for (let part = 0; part < 4; part++)
        data[4 * (line * columns + column) + part] = pixel[part] ?? 0;
    });
    ref.current?.getContext("2d")?.putImageData(image, 0, 0);
  });
  return (
    <canvas
      ref={ref}
      class="raster"
      role="img"
      aria-label={name}
      width={columns}
      height={lines}
      onMouseMove={(event) => (event.currentTarget.dataset.tip = describe(...cellAt(event)))}
      {...attributes}
    />
  );
}
