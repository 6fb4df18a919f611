import { z } from "zod";
import { PasswordChange, PasswordState, TypedPassword } from "../accounts.js";
import { one } from "../envelopes.js";
import { boundedText } from "../fields.js";
import { Profile } from "../identity.js";
import { defineRoutes } from "../route.js";

export const signInRoutes = defineRoutes({
  "POST /auth/link": {
    summary: "Sign in with the token of a one-time link",
    description: "Spends the link and sets the session cookie.",
    access: "public",
    body: z.object({ token: boundedText(200).trim() }),
    response: one(Profile),
  },
  "POST /auth/password": {
    summary: "Sign in with a handle or email address, and a password",
    description: "Sets the session cookie. Repeated failures are answered with 429.",
    access: "public",
    body: z.object({ login: boundedText(300), password: TypedPassword }),
    response: one(Profile),
  },
  "POST /auth/sign-out": {
    summary: "End the cookie's session, with its sockets and tokens",
    access: "public",
    emptyWhen: "Always, even if the session had ended already.",
  },
  "GET /me/password": { summary: "Tell whether you have a password", response: one(PasswordState) },
  "PUT /me/password": {
    summary: "Set or change your password",
    description:
      "Ends your other sessions; keys stay. The current password is needed, except just after signing in by link.",
    body: PasswordChange,
    emptyWhen: "The password was saved.",
  },
});
