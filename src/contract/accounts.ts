import { z } from "zod";
import { boundedText, Id, Timestamp } from "./fields.js";
import { Profile } from "./identity.js";
import { limits } from "./limits.js";

export const TypedPassword = boundedText(limits.password_characters);
const NewPassword = TypedPassword.min(10, "should be at least 10 characters");

export const PasswordChange = z.object({
  password: NewPassword,
  current_password: TypedPassword.optional(),
});
export type PasswordChange = z.infer<typeof PasswordChange>;

export const PasswordState = z.object({ is_set: z.boolean(), needs_current: z.boolean() });
export type PasswordState = z.infer<typeof PasswordState>;

export const SignInLink = z.object({ url: z.string(), expires_at: Timestamp }).meta({ id: "SignInLink" });
export type SignInLink = z.infer<typeof SignInLink>;

export const Key = z
  .object({
    id: Id,
    label: z.string().nullable(),
    current: z.boolean().describe("Whether this request was made with it."),
    inserted_at: Timestamp,
  })
  .meta({ id: "Key" });
export type Key = z.infer<typeof Key>;

export const NewKey = Key.extend({ api_key: z.string() });
export type NewKey = z.infer<typeof NewKey>;

export const Token = z.object({
  token: z.string(),
  token_type: z.literal("Bearer"),
  expires_in: z.number().int().describe("Seconds."),
  expires_at: Timestamp,
});
export type Token = z.infer<typeof Token>;

export const Account = Profile.extend({
  name: z.string(),
  disabled: z.boolean(),
  has_password: z.boolean(),
  online: z.boolean(),
  inserted_at: Timestamp,
}).meta({ id: "Account" });
export type Account = z.infer<typeof Account>;

export const AccountChanges = z.strictObject({
  admin: z.boolean().optional(),
  disabled: z.boolean().optional(),
});
export type AccountChanges = z.infer<typeof AccountChanges>;

export const Invitation = z.object({ user: Account, link: SignInLink });
export type Invitation = z.infer<typeof Invitation>;
