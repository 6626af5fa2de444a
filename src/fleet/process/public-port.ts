import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";
import { defer } from "../../core/deferred.ts";
import { messageOf, PlayhallError } from "../../core/errors.ts";
import type { Fleet } from "../fleet.ts";
import { refuseUpgrade } from "./hand-off-queue.ts";
import type { WorkerProcess } from "./worker-process.ts";

export interface PublicPort {
  readonly url: string;
  /** Until this is called, requests wait. */
  open(): void;
  close(): void;
}

/** Opens a fleet's one TCP port: HTTP goes to `app`, and each WebSocket to the worker that has its server. */
export async function openPublicPort(
  { host, port }: { readonly host: string; readonly port: number },
  app: Hono,
  fleet: Fleet<WorkerProcess>,
): Promise<PublicPort> {
  const opened = defer();
  const server = createServer(getRequestListener((request) => opened.promise.then(() => app.fetch(request))));
  server.on("upgrade", ({ url = "", method, headers }: IncomingMessage, socket: Socket, head: Buffer) => {
    socket.on("error", () => socket.destroy());
    stopReading(socket);
    const route = fleet.route(url);
    // Bytes that this process has already read would not reach the worker.
    if (head.length > 0) refuseUpgrade(socket, 400);
    else if (!route) refuseUpgrade(socket, 404);
    else route.worker.handOff(route.id, { method, headers }, socket);
  });

  await new Promise<void>((resolve, reject) => {
    server.on("error", (error) => reject(explainListenError(error, host, port)));
    server.listen({ host, port }, resolve);
  });
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    open: opened.resolve,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

// This process keeps its copy of a socket until the worker has acknowledged it, and throws away whatever it
// reads meanwhile, which may be the client's hello. `pause()` does not stop the handle from reading.
function stopReading(socket: Socket): void {
  (socket as { _handle?: { readStop(): void } })._handle?.readStop();
}

function explainListenError(error: NodeJS.ErrnoException, host: string, port: number): PlayhallError {
  const advice: Record<string, string> = {
    EADDRINUSE: "the port is in use. Choose another with --port.",
    EACCES: "this user may not open that port. Choose one above 1023 with --port.",
    EADDRNOTAVAIL: "that is not an address of this machine. Choose another with --host.",
  };
  const reason = advice[error.code ?? ""] ?? messageOf(error);
  return new PlayhallError("invalid-settings", `Cannot listen on ${host}:${port}: ${reason}`, {
    cause: error,
  });
}
