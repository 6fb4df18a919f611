import "./styles/base.css";
import "./ui/controls.css";
import "./ui/marks.css";
import "./ui/surfaces.css";
import { QueryClientProvider } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { createRoot } from "react-dom/client";
import { SignIn } from "./account/sign-in";
import { enter, linkToken } from "./account/sign-in-link";
import { queryClient } from "./data/queries";
import { useSession } from "./data/session";
import { Shell } from "./shell/shell";
import { Spinner } from "./ui/button";
import { Failure } from "./ui/states";
import { Toasts } from "./ui/toast";

function Console(): ReactElement {
  const session = useSession();
  if (session.phase === "signed-in") return <Shell key={session.serial} />;
  if (session.phase === "signed-out") return <SignIn problem={session.problem} />;
  return (
    <main className="splash">
      {session.phase === "starting" ? <Spinner /> : <Failure error={session.error} retry={enter} />}
    </main>
  );
}

// Opening a link in a tab that shows the console changes only the fragment.
addEventListener("hashchange", () => linkToken() && enter());
void enter();

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <Console />
    <Toasts />
  </QueryClientProvider>,
);
