import * as Plot from "@observablehq/plot";
import { type CSSProperties, type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";

export type PlotSpec = Plot.PlotOptions & { height: number };

const STEPS: Record<string, number> = {
  ArrowRight: 1,
  ArrowDown: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
};

const STYLE =
  "font-family: inherit; font-size: 12px; overflow: visible; --plot-background: var(--color-surface)";

interface Props {
  /** Must be memoised. */
  options: (width: number) => PlotSpec;
  label: string;
}

/**
 * Draws an Observable Plot at its container's width, and again when that changes.
 * The arrow keys step through the marks that have an `ariaLabel`, and Enter follows a mark's link.
 */
export function PlotFigure({ options, label }: Props): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const [current, setCurrent] = useState({ index: -1, text: "" });

  useEffect(() => {
    const element = container.current!;
    let drawnAt = 0;
    const observer = new ResizeObserver(() => {
      const width = element.clientWidth;
      if (width === 0 || width === drawnAt) return;
      drawnAt = width;
      element.replaceChildren(Plot.plot({ width, style: STYLE, ...options(width) }));
      // Plot labels its groups without giving them a role, which screen readers are told to ignore.
      for (const labelled of element.querySelectorAll("svg [aria-label]"))
        labelled.setAttribute("role", labelled.tagName === "g" ? "group" : "img");
      element.querySelector("svg")!.setAttribute("role", "group");
      // The chart is one stop for the Tab key, not hundreds.
      for (const link of element.querySelectorAll("svg a")) link.setAttribute("tabindex", "-1");
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [options]);

  function handleKey(event: KeyboardEvent): void {
    const marks = [...container.current!.querySelectorAll("svg [role=img]")];
    if (event.key === "Enter") marks[current.index]?.closest("a")?.dispatchEvent(new MouseEvent("click"));
    const step = STEPS[event.key];
    if (!step || marks.length === 0) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(marks.length - 1, current.index + step));
    const mark = marks[index]!;
    const { x, y, width, height } = mark.getBoundingClientRect();
    // Plot shows its details wherever the pointer is.
    mark.dispatchEvent(
      new PointerEvent("pointermove", { bubbles: true, clientX: x + width / 2, clientY: y + height / 2 }),
    );
    setCurrent({ index, text: mark.getAttribute("aria-label")! });
  }

  return (
    <>
      <div
        ref={container}
        role="group"
        aria-label={`${label}. The arrow keys go through its marks.`}
        tabIndex={0}
        onKeyDown={handleKey}
        onBlur={() =>
          container
            .current!.querySelector("svg")
            ?.dispatchEvent(new PointerEvent("pointerleave", { pointerType: "mouse" }))
        }
        // Holds the room until the chart is drawn, so that the page does not jump.
        style={{ "--room": `${options(520).height}px` } as CSSProperties}
        className="min-w-0 empty:h-(--room)"
      />
      <span aria-live="polite" className="sr-only">
        {current.text}
      </span>
    </>
  );
}
