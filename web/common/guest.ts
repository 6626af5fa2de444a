import { type Client, type ConnectOptions, connect } from "playhall/client";
import { hasCode } from "../../src/core/errors.ts";
import { remembered } from "./storage.ts";
import { homeUrl } from "./urls.ts";

const moods = [
  "Brave",
  "Breezy",
  "Clever",
  "Cosmic",
  "Dapper",
  "Jolly",
  "Lucky",
  "Mellow",
  "Nimble",
  "Plucky",
];
const animals = ["Badger", "Falcon", "Gecko", "Heron", "Lynx", "Marmot", "Newt", "Otter", "Puffin", "Wombat"];

// The name is the browser's and the token is the tab's: two tabs are two players, and a reload is the same one.
const name = remembered("localStorage", "playhall.name");
const token = remembered("sessionStorage", "playhall.token");

export function randomName(): string {
  return [moods, animals].map((words) => words[Math.floor(Math.random() * words.length)]).join(" ");
}

export function guestName(): string {
  const current = name.get() || randomName();
  name.set(current);
  return current;
}

/** Remembers `typed`, unless it is blank. */
export function renameGuest(typed: string): void {
  const tidy = typed.replace(/[\s\p{Cc}]+/gu, " ").trim();
  if (tidy) name.set(tidy);
}

/** Signs in as this tab's player, or as a new guest if the catalog no longer knows them. */
export async function signIn(prepare: ConnectOptions["prepare"]): Promise<Client> {
  const options = { name: guestName(), remember: false, prepare };
  const client = await connect(homeUrl, { ...options, token: token.get() }).catch((error) => {
    if (!hasCode(error, "signed-out")) throw error;
    return connect(homeUrl, options);
  });
  token.set(client.token);
  return client;
}
