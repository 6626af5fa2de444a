import { hasCode, PlayhallError } from "../core/errors.ts";
import { describeValue } from "../core/storable.ts";
import type { SignIn } from "../protocol/player-api.ts";
import type { Client, ConnectOptions } from "./api.ts";
import { CatalogClient } from "./catalog-client.ts";
import type { Platform } from "./platform.ts";
import { SignedInClient } from "./signed-in-client.ts";

export async function connectOn(
  platform: Platform,
  url: string | URL,
  options: ConnectOptions,
): Promise<Client> {
  const { transport = "auto", token, name, remember = true } = options;
  if (transport !== "auto" && transport !== "websocket") {
    throw new PlayhallError(
      "invalid-argument",
      `transport is "auto" or "websocket", not ${describeValue(transport)}`,
    );
  }
  const catalog = new CatalogClient(url, platform);
  const signIn = token
    ? await resume(catalog, token, name)
    : await signInAsGuest(catalog, name, remember ? platform.tokens : undefined);
  return new SignedInClient(signIn, catalog, platform, options);
}

async function resume(catalog: CatalogClient, token: string, name: string | undefined): Promise<SignIn> {
  return {
    token,
    player: await (name === undefined ? catalog.identify(token) : catalog.rename(token, name)),
  };
}

async function signInAsGuest(
  catalog: CatalogClient,
  name: string | undefined,
  tokens: Platform["tokens"],
): Promise<SignIn> {
  const key = `playhall ${catalog.url} ${name ?? ""}`;
  const remembered = tokens?.get(key);
  try {
    if (remembered) return await resume(catalog, remembered, undefined);
  } catch (error) {
    if (!hasCode(error, "signed-out")) throw error;
  }
  const signIn = await catalog.signInAsGuest(name);
  tokens?.set(key, signIn.token);
  return signIn;
}
