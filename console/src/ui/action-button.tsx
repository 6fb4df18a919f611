import type { ReactElement } from "react";
import { useAction } from "../data/queries";
import { Button, type ButtonProps } from "./button";

/** A small button that is busy while its request runs, and reports a refusal. */
export function ActionButton({
  request,
  ...rest
}: ButtonProps & { request(): Promise<unknown> }): ReactElement {
  const { run, busy } = useAction();
  return <Button small busy={busy} onClick={() => run(request)} {...rest} />;
}
