import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactElement, ReactNode } from "react";
import type { ContactRequest } from "#contract/contacts";
import { client } from "../data/client";
import { useAction, useAll } from "../data/queries";
import { useMe } from "../data/session";
import { LONG_PAGES, refreshContacts, useContactRequests } from "../data/workspace";
import { Section } from "../shell/page";
import { Button } from "../ui/button";
import { Identity } from "../ui/identity";
import { Badge } from "../ui/states";
import { Ago } from "../ui/time";

export function useSentRequests(): UseQueryResult<ContactRequest[]> {
  return useAll("GET /me/contacts/requests/sent", { query: { ...LONG_PAGES.query, status: "pending" } });
}

const ROUTES = {
  Approve: "POST /me/contacts/requests/{id}/approve",
  Decline: "POST /me/contacts/requests/{id}/reject",
  Withdraw: "DELETE /me/contacts/requests/{id}",
} as const;

function Reply({ id, verb }: { id: string; verb: keyof typeof ROUTES }): ReactElement {
  const { run, busy } = useAction();
  return (
    <Button
      small
      variant={verb === "Approve" ? "primary" : undefined}
      busy={busy}
      onClick={() => run(() => client.request(ROUTES[verb], { params: { id } }).finally(refreshContacts))}
    >
      {verb}
    </Button>
  );
}

export function ReceivedRequests(): ReactNode {
  const me = useMe();
  const requests = useContactRequests().data ?? [];
  if (requests.length === 0) return null;
  return (
    <Section title="Requests" hint="A contact can add you, or your agent, to rooms.">
      <ul className="card entries">
        {requests.map(({ id, requester, requester_type, recipient, message }) => (
          <li key={id} className="entry wrap">
            <Identity
              of={{ ...requester, type: requester_type }}
              badges={recipient.id !== me.id && <Badge tone="accent">For {recipient.name}</Badge>}
            >
              {message}
            </Identity>
            <div className="row">
              <Reply id={id} verb="Decline" />
              <Reply id={id} verb="Approve" />
            </div>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function SentRequests(): ReactNode {
  const requests = useSentRequests().data ?? [];
  if (requests.length === 0) return null;
  return (
    <Section title="Waiting for an answer">
      <ul className="card entries">
        {requests.map(({ id, recipient, recipient_type, inserted_at }) => (
          <li key={id} className="entry">
            <Identity of={{ ...recipient, type: recipient_type }}>
              Asked <Ago at={inserted_at} />
            </Identity>
            <Reply id={id} verb="Withdraw" />
          </li>
        ))}
      </ul>
    </Section>
  );
}
