// How `playhall deploy` and `playhall saves` reach a running fleet: a port on loopback, whose number and key
// are in the data folder. Whoever can read that folder is the fleet's operator.

import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { readFile, rm, writeFile } from "node:fs/promises";
import { createServer, type IncomingMessage, request } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { json } from "node:stream/consumers";
import { type Failure, fromFailure, messageOf, PlayhallError, toFailure } from "../../core/errors.ts";
import { randomHex, secureRandom } from "../../core/random.ts";
import type { DeployReport } from "../rollout.ts";

export interface Control {
  /** With no folders, those that the fleet already runs. */
  deploy(folders: readonly string[]): Promise<DeployReport>;
  retrySave(saveId: string): Promise<boolean>;
  deleteSave(saveId: string): Promise<void>;
}

const host = "127.0.0.1";
const fileIn = (dataFolder: string): string => path.join(dataFolder, "control.json");

/** Resolves to the function that closes it. */
export async function openControlPort(dataFolder: string, control: Control): Promise<() => Promise<void>> {
  const key = randomHex(secureRandom, 24);
  const answer = async (incoming: IncomingMessage): Promise<unknown> => {
    const given = Buffer.from(incoming.headers.authorization ?? "");
    if (given.length !== key.length || !timingSafeEqual(given, Buffer.from(key))) {
      throw new PlayhallError("signed-out", "The key is not this fleet's");
    }
    const { method, argument } = (await json(incoming)) as { method: keyof Control; argument: never };
    return control[method](argument);
  };
  const server = createServer((incoming, response) => {
    answer(incoming)
      .then(
        (result) => ({ result }),
        (error) => ({ failure: toFailure(error) }),
      )
      .then((body) => response.end(JSON.stringify(body)));
  });
  await once(server.listen({ host, port: 0 }), "listening");
  const { port } = server.address() as AddressInfo;
  await writeFile(fileIn(dataFolder), JSON.stringify({ port, key }), { mode: 0o600 });
  return async () => {
    server.close();
    await rm(fileIn(dataFolder), { force: true });
  };
}

/** The controls of the fleet that is running on a data folder. Each call waits for as long as it takes. */
export function controlOf(dataFolder: string): Control {
  const call = async <T>(method: keyof Control, argument: unknown): Promise<T> => {
    const { result, failure } = await send(dataFolder, { method, argument }).catch((error) => {
      throw new PlayhallError(
        "unreachable",
        `The fleet on ${dataFolder} did not answer: ${messageOf(error)}`,
      );
    });
    if (failure) throw fromFailure(failure);
    return result as T;
  };
  return {
    deploy: (folders) => call("deploy", folders),
    retrySave: (saveId) => call("retrySave", saveId),
    deleteSave: (saveId) => call("deleteSave", saveId),
  };
}

async function send(dataFolder: string, body: object): Promise<{ result?: unknown; failure?: Failure }> {
  const { port, key } = JSON.parse(await readFile(fileIn(dataFolder), "utf8"));
  const outgoing = request({ host, port, method: "POST", headers: { authorization: key }, agent: false });
  const [response] = await once(outgoing.end(JSON.stringify(body)), "response");
  return (await json(response)) as { result?: unknown; failure?: Failure };
}
