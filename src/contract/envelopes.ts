import { z } from "zod";
import { Count } from "./fields.js";

const Positive = z.coerce.number<number>("must be a whole number").int().min(1).max(1_000_000_000);

export const PageQuery = z.object({ page: Positive.optional(), page_size: Positive.optional() });
export const CursorQuery = z.object({ cursor: z.string().optional(), limit: Positive.optional() });
/** Lists that take either style. */
export const ListQuery = CursorQuery.extend(PageQuery.shape);
export type ListQuery = z.infer<typeof ListQuery>;

export const SortOrder = z.enum(["asc", "desc"]);
export type SortOrder = z.infer<typeof SortOrder>;

export const PageMetadata = z.object({
  page: Count,
  page_size: Count,
  total_count: Count,
  total_pages: Count,
});
export type PageMetadata = z.infer<typeof PageMetadata>;
export const CursorMetadata = z.object({
  has_more: z.boolean(),
  limit: Count,
  next_cursor: z.string().nullable(),
});
export type CursorMetadata = z.infer<typeof CursorMetadata>;
/** The page fields are present unless the request carried a cursor. */
export const ListMetadata = CursorMetadata.extend(PageMetadata.partial().shape);
export type ListMetadata = z.infer<typeof ListMetadata>;

export function one<Item extends z.ZodType>(item: Item): z.ZodObject<{ data: Item }> {
  return z.object({ data: item });
}

export function list<Item extends z.ZodType, Meta extends z.ZodType>(
  item: Item,
  metadata: Meta,
): z.ZodObject<{ data: z.ZodArray<Item>; metadata: Meta }> {
  return z.object({ data: z.array(item), metadata });
}

export const ErrorBody = z
  .object({
    error: z.object({
      code: z.string(),
      message: z.string(),
      request_id: z.string(),
      details: z.record(z.string(), z.array(z.string())).optional(),
      retry_after: Count.optional(),
    }),
  })
  .meta({ id: "Error" });
export type ErrorBody = z.infer<typeof ErrorBody>;
