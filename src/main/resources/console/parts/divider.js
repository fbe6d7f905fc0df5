import { html } from "../core/html.js";

const STEP = 24;

/** Calls back with how far the pointer has moved since it was pressed, until it is let go. */
export function drag(pressed, onMove) {
  const handle = pressed.currentTarget;
  pressed.preventDefault();
  handle.setPointerCapture(pressed.pointerId);
  handle.onpointermove = (moved) => onMove({ x: moved.clientX - pressed.clientX, y: moved.clientY - pressed.clientY });
  handle.onlostpointercapture = () => (handle.onpointermove = null);
}

/** Sets the width (axis x) or height (axis y) of what comes before it, which a cell holds. */
export function Divider({ cell, axis, least, most, label }) {
  const resize = (size) => cell.set(Math.max(least, Math.min(most, size)));
  const size = cell.value;
  function step(event) {
    const by = { ArrowLeft: -STEP, ArrowUp: -STEP, ArrowRight: STEP, ArrowDown: STEP }[event.key];
    if (by) resize(size + by);
  }
  return html`
    <div
      class="divider divider-${axis}"
      role="separator"
      tabindex="0"
      aria-label=${label}
      aria-orientation=${axis === "x" ? "vertical" : "horizontal"}
      aria-valuenow=${size}
      aria-valuemin=${least}
      aria-valuemax=${most}
      onKeyDown=${step}
      onPointerDown=${(event) => drag(event, (moved) => resize(size + moved[axis]))}
    />
  `;
}
