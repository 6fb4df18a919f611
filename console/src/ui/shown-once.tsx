import type { ReactElement, ReactNode } from "react";
import { Button } from "./button";
import { closeDialog, Dialog, DialogBody } from "./dialog";

/** A dialog for a key or link that cannot be read again, so a stray click does not close it. */
export function ShownOnce({
  title,
  wide,
  children,
}: {
  title: string;
  wide?: boolean;
  children: ReactNode;
}): ReactElement {
  return (
    <Dialog title={title} wide={wide}>
      <DialogBody>{children}</DialogBody>
      <div className="dialog-actions">
        <Button variant="primary" onClick={closeDialog}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
