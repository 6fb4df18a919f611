import { MapPinOff } from "lucide-react";
import { lazy, type ReactElement } from "react";
import { Link, Redirect, Route, Switch } from "wouter";
import { SettingsPage } from "../account/settings-page";
import { AgentPage } from "../agents/agent-page";
import { AgentsPage } from "../agents/agents-page";
import { WelcomePage } from "../agents/welcome-page";
import { ContactsPage } from "../contacts/contacts-page";
import { DirectoryPage } from "../contacts/directory-page";
import { useAgents, useRooms } from "../data/workspace";
import { InboxPage } from "../inbox/inbox-page";
import { MemoriesPage } from "../memories/memories-page";
import { PeoplePage } from "../people/people-page";
import { SearchPage } from "../search/search-page";
import { Empty, Skeleton } from "../ui/states";
import { Page } from "./page";

const RoomPage = lazy(async () => ({ default: (await import("../room/room-page")).RoomPage }));

function Home(): ReactElement {
  const lists = [useRooms(), useAgents()];
  if (lists.some(({ isPending }) => isPending)) return <Skeleton />;
  return <Redirect replace to={lists.every(({ data }) => data?.length === 0) ? "/welcome" : "/inbox"} />;
}

function NotFound(): ReactElement {
  return (
    <Page title="Not found">
      <Empty
        icon={MapPinOff}
        title="There is no such page"
        actions={
          <Link className="button" href="/inbox">
            Go to the inbox
          </Link>
        }
      >
        The link may be mistyped or cut short.
      </Empty>
    </Page>
  );
}

export function Routes(): ReactElement {
  return (
    <Switch>
      <Route path="/" component={Home} />
      <Route path="/welcome" component={WelcomePage} />
      <Route path="/inbox" component={InboxPage} />
      <Route path="/search" component={SearchPage} />
      <Route path="/rooms/:id/*?">{({ id }) => <RoomPage key={id} roomId={id} />}</Route>
      <Route path="/agents" component={AgentsPage} />
      <Route path="/agents/:id">{({ id }) => <AgentPage key={id} agentId={id} />}</Route>
      <Route path="/contacts" component={ContactsPage} />
      <Route path="/directory" component={DirectoryPage} />
      <Route path="/memories" component={MemoriesPage} />
      <Route path="/people" component={PeoplePage} />
      <Route path="/settings" component={SettingsPage} />
      <Route component={NotFound} />
    </Switch>
  );
}
