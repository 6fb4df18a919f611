import { Check, Copy, LoaderCircle, type LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactElement, useEffect, useState } from "react";
import { copyText } from "./clipboard";
import { classes } from "./style";

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: "primary" | "danger" | "ghost";
  small?: boolean;
  icon?: LucideIcon;
  busy?: boolean;
}

export function Spinner(): ReactElement {
  return <LoaderCircle className="spin" />;
}

export function Button({
  variant,
  small,
  icon: Icon,
  busy,
  className,
  children,
  onClick,
  ...rest
}: ButtonProps): ReactElement {
  return (
    <button
      type="button"
      className={classes("button", variant, small && "small", className)}
      // Disabling a busy button would drop the keyboard's focus.
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, className, ...rest }: ButtonProps & { label: string }): ReactElement {
  return (
    <Button
      variant="ghost"
      className={classes("icon", className)}
      aria-label={label}
      title={label}
      {...rest}
    />
  );
}

export function CopyButton({ text, label }: { text: string; label: string }): ReactElement {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);
  return (
    <IconButton
      small
      icon={copied ? Check : Copy}
      label={copied ? "Copied" : label}
      onClick={() => copyText(text).then(setCopied)}
    />
  );
}

/** A key or link that is shown once. */
export function Secret({ value, label }: { value: string; label: string }): ReactElement {
  return (
    <div className="secret">
      <code>{value}</code>
      <CopyButton text={value} label={`Copy ${label}`} />
    </div>
  );
}
