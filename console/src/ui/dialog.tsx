import { X } from "lucide-react";
import { type ReactElement, type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { create } from "zustand";
import { Button, IconButton } from "./button";
import { type Fields, useForm } from "./form";
import { Problem } from "./states";
import { classes } from "./style";

const useOpenDialog = create<{ element?: ReactElement; opener?: Element | null }>(() => ({}));

/** Shows one dialog, in place of any other. */
export function openDialog(element: ReactElement): void {
  // A menu item is gone by the time that its dialog closes, so the menu's button takes the focus back.
  const menu = document.activeElement?.closest("[role=menu]");
  const opener = menu
    ? document.getElementById(menu.getAttribute("aria-labelledby") ?? "")
    : document.activeElement;
  useOpenDialog.setState((open) => ({ element, opener: open.element ? open.opener : opener }));
}

export function closeDialog(): void {
  const { element, opener } = useOpenDialog.getState();
  if (!element) return;
  document.querySelector("dialog")?.close();
  useOpenDialog.setState({}, true);
  (opener as HTMLElement | null)?.focus();
}

export function DialogHost(): ReactNode {
  return useOpenDialog().element;
}

interface DialogProps {
  title: string;
  wide?: boolean;
  /** Hides the title bar. */
  bare?: boolean;
  /** Closes on a click outside. Only for dialogs with nothing to lose. */
  casual?: boolean;
  children: ReactNode;
}

export function Dialog({ title, wide, bare, casual, children }: DialogProps): ReactElement {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    ref.current?.showModal();
    ref.current?.querySelector<HTMLElement>("input:not([type=radio], [type=checkbox]), textarea")?.focus();
  }, []);
  return (
    <dialog
      ref={ref}
      className={classes("dialog", wide && "wide")}
      aria-labelledby={titleId}
      onCancel={(event) => event.target === ref.current && closeDialog()}
      onPointerDown={(event) => casual && event.target === ref.current && closeDialog()}
    >
      <header className={classes(bare && "visually-hidden")}>
        <h2 id={titleId} className="grow">
          {title}
        </h2>
        {!bare && <IconButton small icon={X} label="Close" onClick={closeDialog} />}
      </header>
      {children}
    </dialog>
  );
}

export function DialogBody({ children }: { children: ReactNode }): ReactElement {
  return <div className="dialog-body stack">{children}</div>;
}

interface FormDialogProps {
  title: string;
  wide?: boolean;
  action: string;
  danger?: boolean;
  /** The dialog closes when this resolves, unless it has opened another. A failure is shown in place. */
  onSubmit(fields: Fields): Promise<unknown>;
  children: ReactNode;
}

export function FormDialog({
  title,
  wide,
  action,
  danger,
  onSubmit,
  children,
}: FormDialogProps): ReactElement {
  const form = useForm(async (fields) => {
    const { element } = useOpenDialog.getState();
    await onSubmit(fields);
    if (useOpenDialog.getState().element === element) closeDialog();
  });
  return (
    <Dialog title={title} wide={wide}>
      <form onSubmit={form.submit}>
        <DialogBody>
          {children}
          <Problem error={form.error} />
        </DialogBody>
        <div className="dialog-actions">
          <Button onClick={closeDialog}>Cancel</Button>
          <Button type="submit" variant={danger ? "danger" : "primary"} busy={form.busy}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

/** Asks before something that cannot be undone. */
export function confirmThen({
  warning,
  ...props
}: Pick<FormDialogProps, "title" | "action" | "onSubmit"> & { warning: string }): void {
  openDialog(
    <FormDialog danger {...props}>
      <p className="soft">{warning}</p>
    </FormDialog>,
  );
}
