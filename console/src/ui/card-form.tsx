import type { ReactElement, ReactNode } from "react";
import { Button } from "./button";
import { type Fields, useForm } from "./form";
import { Problem } from "./states";

interface CardFormProps {
  action: string;
  onSubmit(fields: Fields): Promise<unknown>;
  children: ReactNode;
}

/** A form that is part of a page. A failure is shown in place. */
export function CardForm({ action, onSubmit, children }: CardFormProps): ReactElement {
  const form = useForm(onSubmit);
  return (
    <form className="card padded stack" onSubmit={form.submit}>
      {children}
      <Problem error={form.error} />
      <div className="form-end">
        <Button type="submit" variant="primary" busy={form.busy}>
          {action}
        </Button>
      </div>
    </form>
  );
}
