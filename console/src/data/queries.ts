import {
  keepPreviousData,
  type Query,
  QueryClient,
  type UseInfiniteQueryResult,
  type UseQueryResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import type { Input, InputArguments, Item, JsonKey, ListKey, Output } from "bandstand/client";
import { useEffect } from "react";
import type { CursorMetadata, PageMetadata } from "#contract/envelopes";
import { toast } from "../ui/toast";
import { client } from "./client";
import { explain } from "./errors";

type ReadKey = JsonKey & `GET ${string}`;
export type Data<Key extends ReadKey> = Output<Key> extends { data: infer Inner } ? Inner : never;

// The browser's idea of being online says nothing about a server on this machine, and the client retries.
const always = { networkMode: "always", retry: false } as const;
export const queryClient = new QueryClient({ defaultOptions: { queries: always, mutations: always } });

function read<Answer>(key: ReadKey, input: object | undefined): Promise<Answer> {
  return client.request(key, input as never) as Promise<Answer>;
}

/** The `data` of one GET. */
export function useRoute<Key extends ReadKey>(
  key: Key,
  ...[input]: InputArguments<Key>
): UseQueryResult<Data<Key>> {
  return useQuery({
    queryKey: [key, "one", input],
    queryFn: async () => (await read<{ data: Data<Key> }>(key, input)).data,
  });
}

/** Every item of a list. */
export function useAll<Key extends ListKey>(
  key: Key,
  ...input: InputArguments<Key>
): UseQueryResult<Item<Key>[]> {
  return useQuery({
    queryKey: [key, "all", ...input],
    queryFn: () => Array.fromAsync(client.paginate(key, ...input)),
  });
}

interface Page<Each> {
  data: Each[];
  metadata: Partial<CursorMetadata & PageMetadata>;
}

function queryAfter({ metadata }: Page<unknown>): object | undefined {
  const { has_more, next_cursor, page = 0, total_pages = 0 } = metadata;
  if (!(has_more ?? page < total_pages)) return undefined;
  return next_cursor ? { cursor: next_cursor } : { page: page + 1 };
}

/** A list that is read a page at a time. `Loaded` shows the button for the next. */
export function usePages<Key extends ListKey & ReadKey>(
  key: Key,
  input: Input<Key>,
): UseInfiniteQueryResult<Item<Key>[]> {
  const { query } = input as { query?: object };
  return useInfiniteQuery({
    queryKey: [key, "pages", input],
    queryFn: ({ pageParam }) => read<Page<Item<Key>>>(key, { ...input, query: { ...query, ...pageParam } }),
    initialPageParam: {} as object,
    getNextPageParam: queryAfter,
    placeholderData: keepPreviousData,
    select: ({ pages }) => pages.flatMap(({ data }) => data),
  });
}

function queriesOf(keys: ReadKey[]): Query[] {
  const predicate = ({ queryKey }: Query): boolean =>
    keys.length === 0 || keys.includes(queryKey[0] as ReadKey);
  return queryClient.getQueryCache().findAll({ predicate });
}

async function readAgain({ state, promise, queryKey }: Query): Promise<void> {
  // A read under way may predate the change. Cancelling it instead would starve a busy list.
  if (state.fetchStatus === "fetching") await promise?.catch(() => {});
  await queryClient.invalidateQueries({ queryKey, exact: true }, { cancelRefetch: false });
}

/** Reads these routes again, or all with none named. However many calls come during a read, one more follows. */
export async function refresh(...keys: ReadKey[]): Promise<void> {
  await Promise.all(queriesOf(keys).map(readAgain));
}

/**
 * Applies an event to what `useRoute` or `useAll` holds for a route, which saves reading it again.
 * `change` may run twice.
 */
export function patch<Key extends ReadKey>(key: Key, change: (data: Data<Key>) => Data<Key>): void {
  for (const query of queriesOf([key])) {
    const apply = (): void => {
      // Setting data counts as a read, and would call off one that is due when the data is next shown.
      const wasDue = query.state.isInvalidated;
      queryClient.setQueryData<Data<Key>>(query.queryKey, (data) => data && change(data));
      if (wasDue) query.invalidate();
    };
    apply();
    // A read under way may predate the event, and would undo it.
    if (query.state.fetchStatus === "fetching") query.promise?.then(apply, () => {});
  }
}

export function replacing<Each extends { id: string }>(changed: Each): (all: Each[]) => Each[] {
  return (all) => all.map((each) => (each.id === changed.id ? changed : each));
}

/** For what changes with no event to tell of it. A hidden tab reads again when it is shown. */
export function useRefreshEvery(ms: number, key: ReadKey): void {
  useEffect(() => {
    const timer = setInterval(() => document.hidden || refresh(key), ms);
    return () => clearInterval(timer);
  }, [ms, key]);
}

interface Action {
  /** Shows a failure as a toast, and `done` after a success. */
  run(work: () => Promise<unknown>, done?: string): void;
  busy: boolean;
}

export function useAction(): Action {
  const { mutate, isPending } = useMutation({
    mutationFn: ({ work }: { work(): Promise<unknown>; done: string | undefined }) => work(),
    onSuccess: (_, { done }) => done && toast(done),
    onError: (error) => toast(explain(error), "bad"),
  });
  return { run: (work, done) => mutate({ work, done }), busy: isPending };
}
