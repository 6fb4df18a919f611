import { CircleAlert, CloudOff, Info, type LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { explain } from "../data/errors";
import { Button } from "./button";
import type { Tone } from "./style";

interface Toned {
  tone?: Tone;
  icon?: LucideIcon;
  children?: ReactNode;
}

export function Badge({ tone = "neutral", icon: Icon, children }: Toned): ReactElement {
  return (
    <span className="badge" data-tone={tone}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

export function Notice({ tone = "neutral", icon: Icon = Info, children }: Toned): ReactElement {
  return (
    <div className="notice" data-tone={tone} role={tone === "bad" ? "alert" : undefined}>
      <Icon />
      <div className="grow">{children}</div>
    </div>
  );
}

export function Problem({ error }: { error: unknown }): ReactNode {
  return error ? (
    <Notice tone="bad" icon={CircleAlert}>
      {explain(error)}
    </Notice>
  ) : null;
}

export function Empty({
  icon: Icon,
  tone = "neutral",
  title,
  actions,
  children,
}: Toned & { icon: LucideIcon; title: string; actions?: ReactNode }): ReactElement {
  return (
    <div className="empty">
      <span className="emblem large" data-tone={tone}>
        <Icon />
      </span>
      <h2>{title}</h2>
      <p>{children}</p>
      {actions && <div className="row wrap">{actions}</div>}
    </div>
  );
}

export function Skeleton({ rows = 4 }: { rows?: number }): ReactElement {
  return (
    <div className="skeleton" role="status" aria-label="Loading">
      {[...Array(rows).keys()].map((row) => (
        <div key={row}>
          <i />
          <i />
          <i />
        </div>
      ))}
    </div>
  );
}

export function Failure({ error, retry }: { error: unknown; retry(): void }): ReactElement {
  return (
    <Empty
      icon={CloudOff}
      tone="bad"
      title="This did not load"
      actions={<Button onClick={() => retry()}>Try again</Button>}
    >
      {explain(error)}
    </Empty>
  );
}

interface Loadable<Data> {
  data: Data | undefined;
  error: unknown;
  refetch(): void;
  hasNextPage?: boolean;
  isFetchingNextPage?: boolean;
  fetchNextPage?(): void;
}

interface LoadedProps<Data> {
  query: Loadable<Data>;
  /** Shown in place of an empty list. */
  empty?: ReactNode;
  children(data: Data): ReactNode;
}

/** The loading, error, empty and "more" states of one query. Data outlives a failed refresh. */
export function Loaded<Data>({ query, empty, children }: LoadedProps<Data>): ReactNode {
  const { data, error } = query;
  if (data === undefined) return error ? <Failure error={error} retry={query.refetch} /> : <Skeleton />;
  if (empty !== undefined && Array.isArray(data) && data.length === 0 && !query.hasNextPage) return empty;
  return (
    <>
      {children(data)}
      {query.hasNextPage && (
        <Button busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage?.()}>
          Show more
        </Button>
      )}
    </>
  );
}
