import { expect, test } from "vitest";
import { roomWithAgent } from "../support/workspace.js";

test("a profile changes only in the fields sent, an empty one is cleared, and the name follows", async () => {
  const { alice, bot, room } = await roomWithAgent();
  const put = (user) => alice.must("PUT", "/me/profile", { user });
  const nameInRoom = async () => (await bot.must("GET", `/agent/chats/${room}/participants`))[0].name;
  const plain = {
    id: alice.id,
    handle: "alice",
    email: "alice@bandstand.invalid",
    listed_in_directory: false,
    role: "user",
  };
  expect(await alice.must("GET", "/me/profile")).toEqual(plain);

  await put({ first_name: " Room ", last_name: "Owner", bio: "Runs the builds" });
  expect(await put({ last_name: "", listed_in_directory: true })).toEqual({
    ...plain,
    first_name: "Room",
    bio: "Runs the builds",
    listed_in_directory: true,
  });
  expect(await nameInRoom()).toBe("Room");
  expect(
    await put({ first_name: "", bio: "", listed_in_directory: false, role: "admin", handle: "root" }),
  ).toEqual(plain);
  expect(await nameInRoom()).toBe("alice");
  expect(
    (await alice.put("/me/profile", { user: { first_name: "Two\nlines" } })).error.details,
  ).toHaveProperty("/first_name");
});
