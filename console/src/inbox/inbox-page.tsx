import { CheckCheck } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { InboxItem } from "#contract/inbox";
import { useInbox } from "../data/workspace";
import { setDrawer } from "../shell/drawer";
import { Page } from "../shell/page";
import { Button } from "../ui/button";
import { Capped } from "../ui/capped";
import { Choices } from "../ui/form";
import { Empty, Loaded } from "../ui/states";
import { ItemCard } from "./item-card";
import { NotifyMeButton } from "./notifications";
import "./inbox.css";

function Items({ items }: { items: InboxItem[] }): ReactElement {
  const [view, setView] = useState<"all" | "questions" | "problems">("all");
  const views = {
    all: items,
    questions: items.filter(({ kind }) => kind === "attention"),
    problems: items.filter(({ kind }) => kind !== "attention"),
  };
  const options = {
    all: `All ${items.length}`,
    questions: `Questions ${views.questions.length}`,
    problems: `Problems ${views.problems.length}`,
  };
  return (
    <>
      <div className="row">
        <Choices label="Show" options={options} value={view} onChange={setView} />
      </div>
      {views[view].length === 0 && <p className="blank">No {view} right now.</p>}
      <Capped items={views[view]}>
        {(shown) => shown.map((item) => <ItemCard key={item.id} item={item} />)}
      </Capped>
    </>
  );
}

export function InboxPage(): ReactElement {
  const empty = (
    <Empty
      icon={CheckCheck}
      tone="good"
      title="Nothing needs you"
      actions={
        <Button className="narrow-only" onClick={() => setDrawer(true)}>
          Show rooms
        </Button>
      }
    >
      When an agent asks a question, stalls, fails or goes in circles, you will see it here.
    </Empty>
  );
  return (
    <Page title="Inbox" actions={<NotifyMeButton />}>
      <Loaded query={useInbox()} empty={empty}>
        {(items) => <Items items={items} />}
      </Loaded>
    </Page>
  );
}
