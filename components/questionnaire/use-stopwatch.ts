import { useCallback, useEffect, useRef } from "react";

/** Gives a function that returns the milliseconds since it was last called, or since the screen appeared. */
export function useStopwatch(): () => number {
  const countedUntil = useRef(0);
  useEffect(() => void (countedUntil.current = performance.now()), []);
  return useCallback(() => {
    const since = countedUntil.current;
    countedUntil.current = performance.now();
    return countedUntil.current - since;
  }, []);
}
