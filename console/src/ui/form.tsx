import { useMutation } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { type ComponentProps, type ReactElement, type ReactNode, type SubmitEvent, useId } from "react";

export interface Fields {
  text(name: string): string;
  checked(name: string): boolean;
  all(name: string): string[];
}

interface Form {
  submit(event: SubmitEvent<HTMLFormElement>): void;
  busy: boolean;
  error: Error | null;
}

/** For a form of uncontrolled fields, which keep what was typed when the request fails. */
export function useForm(onSubmit: (fields: Fields) => Promise<unknown>): Form {
  const { mutate, isPending, error } = useMutation({ mutationFn: onSubmit });
  return {
    busy: isPending,
    error,
    submit(event) {
      event.preventDefault();
      const data = new FormData(event.currentTarget);
      if (isPending) return;
      mutate({
        text: (name) => String(data.get(name) ?? ""),
        checked: (name) => data.has(name),
        all: (name) => data.getAll(name).map(String),
      });
    },
  };
}

interface Labelled {
  label: string;
  hint?: ReactNode;
}

interface ControlProps {
  id: string;
  className: string;
  "aria-describedby": string | undefined;
}

function Field({
  label,
  hint,
  control,
}: Labelled & { control(props: ControlProps): ReactNode }): ReactElement {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, className: "input", "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="faint">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextField({ label, hint, ...rest }: Labelled & ComponentProps<"input">): ReactElement {
  return (
    <Field label={label} hint={hint} control={(props) => <input autoComplete="off" {...props} {...rest} />} />
  );
}

export function TextArea({ label, hint, ...rest }: Labelled & ComponentProps<"textarea">): ReactElement {
  return <Field label={label} hint={hint} control={(props) => <textarea rows={3} {...props} {...rest} />} />;
}

export function Toggle({ label, hint, ...rest }: Labelled & ComponentProps<"input">): ReactElement {
  return (
    <label className="toggle">
      <span className="grow">
        <strong>{label}</strong>
        <span className="faint">{hint}</span>
      </span>
      <input type="checkbox" {...rest} />
    </label>
  );
}

interface Controlled<Value> {
  label: string;
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

export function SearchBox({
  label,
  value,
  onChange,
  autoFocus,
}: Controlled<string> & { autoFocus?: boolean }): ReactElement {
  return (
    <div className="search-box">
      <Search />
      <input
        type="search"
        className="input"
        aria-label={label}
        placeholder={label}
        value={value}
        // biome-ignore lint/a11y/noAutofocus: typing is all that one comes to a search page for
        autoFocus={autoFocus}
        onChange={(event) => onChange(event.target.value)}
        // Inside a form, Enter would submit it.
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
    </div>
  );
}

/** A segmented control. Radio buttons underneath give it arrow keys. */
export function Choices<Value extends string>({
  label,
  value,
  onChange,
  options,
}: Controlled<Value> & { options: Record<Value, string> }): ReactElement {
  const name = useId();
  return (
    <fieldset className="choices" aria-label={label}>
      {(Object.keys(options) as Value[]).map((option) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {options[option]}
        </label>
      ))}
    </fieldset>
  );
}
