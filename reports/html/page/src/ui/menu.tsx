import { group } from "d3-array";
import { useState } from "preact/hooks";
import { go } from "./address";

interface Option {
  key: string;
  label: string;
  section: string;
}

const MOST_IN_A_SECTION = 200;
const LONGEST_LABEL = 80;

/** Chooses the setting `name`. Hundreds of options are slow to lay out, so they come on first use. */
export function Menu(props: { name: string; label: string; options: Option[]; current: string }) {
  const { name, label, options, current } = props;
  const [isUsed, setUsed] = useState(false);
  const listed = isUsed ? options : options.filter(({ key }) => key === current);
  return (
    <select
      class="menu"
      aria-label={label}
      value={current}
      onPointerEnter={() => setUsed(true)}
      onFocus={() => setUsed(true)}
      onChange={(event) => go({ [name]: event.currentTarget.value })}
    >
      {[...group(listed, (option) => option.section)].map(([section, all]) => (
        <optgroup key={section} label={section}>
          {all
            .filter(({ key }, at) => at < MOST_IN_A_SECTION || key === current)
            .map((option) => (
              <option key={option.key} value={option.key}>
                {option.label.slice(0, LONGEST_LABEL)}
              </option>
            ))}
        </optgroup>
      ))}
    </select>
  );
}
