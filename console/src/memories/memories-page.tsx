import { Brain } from "lucide-react";
import { type ReactElement, useState } from "react";
import { usePages } from "../data/queries";
import { Page } from "../shell/page";
import { Choices, SearchBox } from "../ui/form";
import { Empty, Loaded } from "../ui/states";
import { useDebounced } from "../ui/use-debounced";
import { MemoryRow } from "./memory-row";

const SCOPES = { all: "All", about_me: "About me", room: "My rooms", organization: "Workspace" };
const STATUSES = { active: "Active", archived: "Archived", superseded: "Outdated" };

export function MemoriesPage(): ReactElement {
  const [typed, setTyped] = useState("");
  const [scope, setScope] = useState<keyof typeof SCOPES>("all");
  const [status, setStatus] = useState<keyof typeof STATUSES>("active");
  const content_query = useDebounced(typed.trim());
  const isFiltered = content_query !== "" || scope !== "all" || status !== "active";
  const empty = (
    <Empty icon={Brain} title={isFiltered ? "No memory matches" : "No memories yet"}>
      Agents keep notes about you, your rooms and the workspace. You can archive or erase those about you.
    </Empty>
  );
  return (
    <Page title="Memories">
      <div className="row wrap">
        <SearchBox label="Find a memory" value={typed} onChange={setTyped} />
        <Choices label="Scope" options={SCOPES} value={scope} onChange={setScope} />
        <Choices label="Status" options={STATUSES} value={status} onChange={setStatus} />
      </div>
      <Loaded query={usePages("GET /me/memories", { query: { scope, status, content_query } })} empty={empty}>
        {(memories) => (
          <ul className="card entries">
            {memories.map((memory) => (
              <MemoryRow key={memory.id} memory={memory} />
            ))}
          </ul>
        )}
      </Loaded>
    </Page>
  );
}
