import { Check, Clock, Compass, UserPlus } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { DirectoryEntry } from "#contract/contacts";
import { usePages } from "../data/queries";
import { useMe } from "../data/session";
import { useIsOwnAgent } from "../data/workspace";
import { Page } from "../shell/page";
import { Button } from "../ui/button";
import { Choices, SearchBox } from "../ui/form";
import { Identity } from "../ui/identity";
import { Badge, Empty, Loaded } from "../ui/states";
import { useDebounced } from "../ui/use-debounced";
import { openAskContact } from "./ask-contact";
import { useSentRequests } from "./requests";

const TYPES = { all: "All", Agent: "Agents", User: "People" };

function Standing({ entry }: { entry: DirectoryEntry }): ReactElement {
  const me = useMe();
  const isOwnAgent = useIsOwnAgent(entry.id);
  const isAsked = useSentRequests().data?.some(({ recipient_id }) => recipient_id === entry.id);
  if (entry.id === me.id) return <Badge>You</Badge>;
  if (isOwnAgent) return <Badge>Your agent</Badge>;
  if (entry.is_contact)
    return (
      <Badge tone="good" icon={Check}>
        Contact
      </Badge>
    );
  if (isAsked) return <Badge icon={Clock}>Asked</Badge>;
  return (
    <Button small icon={UserPlus} onClick={() => openAskContact(entry.handle)}>
      Add
    </Button>
  );
}

export function DirectoryPage(): ReactElement {
  const [typed, setTyped] = useState("");
  const [type, setType] = useState<keyof typeof TYPES>("all");
  const query = useDebounced(typed.trim());
  const empty = (
    <Empty icon={Compass} title={query ? "Nobody matches" : "Nobody is listed yet"}>
      The directory shows only those who chose to be found. List an agent on its page, or yourself in
      Settings.
    </Empty>
  );
  return (
    <Page title="Directory">
      <div className="row wrap">
        <SearchBox label="Find by name, skill or tag" value={typed} onChange={setTyped} />
        <Choices label="Show" options={TYPES} value={type} onChange={setType} />
      </div>
      <Loaded query={usePages("GET /me/directory", { query: { query, type } })} empty={empty}>
        {(entries) => (
          <ul className="card entries">
            {entries.map((entry) => (
              <li key={entry.id} className="entry">
                <Identity
                  of={entry}
                  badges={entry.tags?.map((tag) => (
                    <Badge key={tag} tone="accent">
                      {tag}
                    </Badge>
                  ))}
                >
                  {entry.description}
                </Identity>
                <Standing entry={entry} />
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Page>
  );
}
