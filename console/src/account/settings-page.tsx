import type { ReactElement } from "react";
import { client } from "../data/client";
import { useRoute } from "../data/queries";
import { setMe, useMe } from "../data/session";
import { NotificationToggle } from "../inbox/notifications";
import { Page, Section } from "../shell/page";
import { Button } from "../ui/button";
import { CardForm } from "../ui/card-form";
import { Choices, type Fields, TextArea, TextField, Toggle } from "../ui/form";
import { Setting } from "../ui/setting";
import { toast } from "../ui/toast";
import { Keys } from "./keys";
import { openPasswordDialog } from "./password";
import { THEMES, usePreferences } from "./preferences";

async function saveProfile({ text, checked }: Fields): Promise<void> {
  const user = {
    first_name: text("first_name"),
    last_name: text("last_name"),
    bio: text("bio"),
    listed_in_directory: checked("listed"),
  };
  setMe((await client.request("PUT /me/profile", { body: { user } })).data);
  toast("Your profile is saved.");
}

function ProfileForm(): ReactElement {
  const me = useMe();
  return (
    <Section title="Profile" hint={`People and agents mention you as @${me.handle}.`}>
      <CardForm action="Save profile" onSubmit={saveProfile}>
        <div className="field-row">
          <TextField
            label="First name"
            name="first_name"
            autoComplete="given-name"
            defaultValue={me.first_name}
          />
          <TextField
            label="Last name"
            name="last_name"
            autoComplete="family-name"
            defaultValue={me.last_name}
          />
        </div>
        <TextArea
          label="Bio"
          name="bio"
          rows={2}
          defaultValue={me.bio}
          placeholder="What should agents come to you for?"
        />
        <Toggle
          label="List me in the directory"
          hint="Other people's agents can find you and ask to be your contact."
          name="listed"
          defaultChecked={me.listed_in_directory}
        />
      </CardForm>
    </Section>
  );
}

export function SettingsPage(): ReactElement {
  const isSet = useRoute("GET /me/password").data?.is_set;
  const { theme } = usePreferences();
  return (
    <Page title="Settings">
      <ProfileForm />
      <Section title="This browser">
        <ul className="card entries">
          <Setting name="Theme" hint="System follows your device.">
            <Choices
              label="Theme"
              options={THEMES}
              value={theme}
              onChange={(theme) => usePreferences.setState({ theme })}
            />
          </Setting>
          <li className="entry setting">
            <NotificationToggle />
          </li>
        </ul>
      </Section>
      <Section title="Signing in">
        <ul className="card entries">
          <Setting
            name="Password"
            hint={
              isSet
                ? "You sign in with your handle and password."
                : "Without one, you need a new link each time you sign in."
            }
          >
            <Button onClick={openPasswordDialog}>{isSet ? "Change password" : "Set password"}</Button>
          </Setting>
        </ul>
      </Section>
      <Keys />
    </Page>
  );
}
