import { type ReactElement, useState } from "react";
import type { RoomSettings, RoomSettingsChanges } from "#contract/room-settings";
import type { Role } from "#contract/rooms";
import { client } from "../../data/client";
import { Dialog, DialogBody, FormDialog, openDialog } from "../../ui/dialog";
import { type Fields, TextField, Toggle } from "../../ui/form";
import { Loaded, Notice } from "../../ui/states";
import { toast } from "../../ui/toast";
import { useSettings } from "../queries";

const SWITCHES = {
  open_transcript: {
    label: "Open transcript",
    hint: "Agents may read all text here, not only what mentions them.",
  },
  loop_guard: { label: "Loop guard", hint: "Hold wake-ups among agents that only repeat themselves." },
  nudge: { label: "Nudge", hint: "Mention an agent once when it goes silent in a turn." },
};
const PATIENCE = {
  offline_after_seconds: {
    label: "Unreachable",
    hint: "A mention waits for an agent that is not listening.",
  },
  silent_after_seconds: { label: "Silent", hint: "An agent posts nothing in the middle of a turn." },
  quiet_after_seconds: { label: "Quiet", hint: "Nothing follows a handoff between agents." },
};
const BUDGETS = { token_budget: { label: "Tokens" }, message_budget: { label: "Agent messages" } };

const namesOf = <Group extends object>(group: Group): (keyof Group)[] =>
  Object.keys(group) as (keyof Group)[];
const minutesOf = (seconds: number): string => String(Number((seconds / 60).toFixed(3)));

/** Only what changed is sent, since agents cannot change a setting once a person has set it. */
function changesOf(fields: Fields, before: RoomSettings): RoomSettingsChanges {
  const entries = [
    ...namesOf(SWITCHES).map((name) => [name, fields.checked(name)] as const),
    ...namesOf(PATIENCE).map((name) => [name, Math.round(Number(fields.text(name)) * 60)] as const),
    ...namesOf(BUDGETS).map((name) => [name, fields.text(name) ? Number(fields.text(name)) : null] as const),
  ];
  return Object.fromEntries(entries.filter(([name, value]) => value !== before[name]));
}

function SettingsFields({ settings, isLocked }: { settings: RoomSettings; isLocked: boolean }): ReactElement {
  return (
    <fieldset className="room-settings stack" disabled={isLocked}>
      {isLocked && <Notice>Only the room's owner can change these.</Notice>}
      {namesOf(SWITCHES).map((name) => (
        <Toggle key={name} name={name} defaultChecked={settings[name]} {...SWITCHES[name]} />
      ))}
      <h3>Minutes until a stall reaches the inbox</h3>
      <div className="field-row">
        {namesOf(PATIENCE).map((name) => (
          <TextField
            key={name}
            name={name}
            type="number"
            step="any"
            min={minutesOf(1)}
            max={43_200}
            required
            defaultValue={minutesOf(settings[name])}
            {...PATIENCE[name]}
          />
        ))}
      </div>
      <h3>Budgets, which hold wake-ups once spent</h3>
      <div className="field-row">
        {namesOf(BUDGETS).map((name) => (
          <TextField
            key={name}
            name={name}
            type="number"
            min={1}
            placeholder="No limit"
            defaultValue={settings[name] ?? ""}
            {...BUDGETS[name]}
          />
        ))}
      </div>
    </fieldset>
  );
}

function SettingsDialog({ roomId, role }: { roomId: string; role: Role }): ReactElement {
  const query = useSettings(roomId);
  const [before, setBefore] = useState(query.data);
  if (!before && query.data) setBefore(query.data);
  if (!before || role !== "owner") {
    return (
      <Dialog wide casual title="Room settings">
        <DialogBody>
          <Loaded query={query}>{(settings) => <SettingsFields settings={settings} isLocked />}</Loaded>
        </DialogBody>
      </Dialog>
    );
  }
  const save = (fields: Fields): Promise<unknown> =>
    client
      .request("PATCH /me/chats/{id}/settings", {
        params: { id: roomId },
        body: { settings: changesOf(fields, before) },
      })
      .then(() => toast("Settings saved"));
  return (
    <FormDialog wide title="Room settings" action="Save" onSubmit={save}>
      <SettingsFields settings={before} isLocked={false} />
    </FormDialog>
  );
}

export const editSettings = (roomId: string, role: Role): void =>
  openDialog(<SettingsDialog roomId={roomId} role={role} />);
