import { type RefObject, useEffect, useRef, useState } from 'react';

/** Longer than the gap in a slow double tap. */
const steadyMs = 800;
const lookEveryMs = 100;

/**
 * Whether an element has been in its place for long enough that a press on it was meant for it. `isStillSteady`
 * looks again, for the moment of the press.
 */
export function useSteady(element: RefObject<HTMLElement | null>) {
  const [isSteady, setSteady] = useState(false);
  const place = useRef({ onScreen: NaN, onPage: NaN, height: NaN, since: Infinity });

  function isStillSteady(): boolean {
    const { top: onScreen = 0 } = element.current?.getBoundingClientRect() ?? {};
    const onPage = onScreen + scrollY;
    const last = place.current;
    const height = document.documentElement.scrollHeight;
    // A page that gets shorter scrolls by itself, and so brings the row above under the pointer.
    const wasScrolled = Math.abs(onPage - last.onPage) < 4 && height >= last.height;
    const hasStayed = Math.abs(onScreen - last.onScreen) < 4 || wasScrolled;
    place.current = { onScreen, onPage, height, since: hasStayed ? last.since : performance.now() };
    const steady = performance.now() - place.current.since >= steadyMs;
    setSteady(steady);
    return steady;
  }

  useEffect(() => {
    isStillSteady();
    const timer = setInterval(isStillSteady, lookEveryMs);
    return () => clearInterval(timer);
  }, []);

  return { isSteady, isStillSteady };
}
