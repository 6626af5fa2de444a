import { createRoute, type OpenAPIHono, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { answers, bearerToken, jsonBody, signedIn } from "../http.ts";
import type { Players } from "../identity/players.ts";
import type { Caller, Seating } from "./seating.ts";

const game = z.object({ id: z.string(), title: z.string(), description: z.string() }).openapi("Game");
const directions = z
  .object({
    gameId: z.string(),
    placeId: z.string(),
    stay: z.string(),
    build: z.string(),
    address: z.string(),
    ticket: z.string().optional(),
  })
  .openapi("Directions");

export function addSeatingRoutes(app: OpenAPIHono, players: Players, seating: Seating): void {
  const callerOf = async (c: Context): Promise<Caller> => {
    const token = bearerToken(c);
    return { player: await players.identify(token), token };
  };

  app.openapi(
    createRoute({
      method: "get",
      path: "/api/games",
      summary: "List the games",
      responses: answers(z.array(game)),
    }),
    (c) => c.json(seating.games(), 200),
  );

  app.openapi(
    createRoute({
      method: "post",
      path: "/api/play",
      summary: "Get a seat in a game, or go back to the one that is held",
      security: signedIn,
      request: jsonBody(z.object({ gameId: z.string().optional() })),
      responses: answers(directions),
    }),
    async (c) => c.json(await seating.play(await callerOf(c), c.req.valid("json").gameId), 200),
  );

  app.openapi(
    createRoute({
      method: "post",
      path: "/api/seat",
      summary: "Get a fresh ticket for the seat that the player has, after a drop or a teleport",
      security: signedIn,
      request: jsonBody(z.object({ gameId: z.string(), stay: z.string().optional() })),
      responses: answers(directions),
    }),
    async (c) => {
      const { gameId, stay } = c.req.valid("json");
      return c.json(await seating.findSeat(await callerOf(c), gameId, stay), 200);
    },
  );

  app.openapi(
    createRoute({
      method: "post",
      path: "/api/leave",
      summary: "Give up the player's seat while not connected to it",
      security: signedIn,
      request: jsonBody(z.object({ gameId: z.string(), clientKey: z.string() })),
      responses: answers(z.object({})),
    }),
    async (c) => {
      const { gameId, clientKey } = c.req.valid("json");
      await seating.giveUpSeat((await callerOf(c)).player, gameId, clientKey);
      return c.json({}, 200);
    },
  );
}
