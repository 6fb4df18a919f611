import { type ReactElement, type ReactNode, useState } from "react";
import { Button } from "./button";

const STEP = 50;

/** Shows the start of a list that is already in memory, and more on request. */
export function Capped<Each>({
  items,
  children,
}: {
  items: Each[];
  children(shown: Each[]): ReactNode;
}): ReactElement {
  const [count, setCount] = useState(STEP);
  return (
    <>
      {children(items.slice(0, count))}
      {items.length > count && (
        <Button small variant="ghost" onClick={() => setCount(count * 2)}>
          Show more
        </Button>
      )}
    </>
  );
}
