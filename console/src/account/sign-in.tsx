import type { ReactElement } from "react";
import { client } from "../data/client";
import { beginSession } from "../data/session";
import logo from "../shell/logo.svg";
import { Button } from "../ui/button";
import { TextField, useForm } from "../ui/form";
import { Problem } from "../ui/states";
import "./sign-in.css";

export function SignIn({ problem }: { problem: unknown }): ReactElement {
  const form = useForm(async (fields) => {
    const body = { login: fields.text("login"), password: fields.text("password") };
    beginSession((await client.request("POST /auth/password", { body, retries: 0 })).data);
  });
  return (
    <main className="sign-in">
      <title>Sign in · Bandstand</title>
      <img src={logo} alt="" width={44} height={44} />
      <h1>Sign in to Bandstand</h1>
      <form className="card stack" onSubmit={form.submit}>
        <Problem error={form.error ?? problem} />
        <TextField
          label="Handle or email"
          name="login"
          autoComplete="username"
          autoCapitalize="none"
          required
          autoFocus
        />
        <TextField
          label="Password"
          name="password"
          type="password"
          autoComplete="current-password"
          required
        />
        <Button type="submit" variant="primary" busy={form.busy}>
          Sign in
        </Button>
      </form>
      <p className="faint">
        No password, or forgot it? Ask an admin for a sign-in link, or run{" "}
        <code>bandstand user link HANDLE</code> on the server.
      </p>
    </main>
  );
}
