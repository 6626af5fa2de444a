import { createRoute, type OpenAPIHono, z } from "@hono/zod-openapi";
import { answers, bearerToken, jsonBody, signedIn } from "../http.ts";
import type { Players } from "../identity/players.ts";
import type { Seating } from "./seating.ts";

const game = z.object({ id: z.string(), title: z.string(), description: z.string() }).openapi("Game");
const directions = z
  .object({ gameId: z.string(), placeId: z.string(), address: z.string(), ticket: z.string().optional() })
  .openapi("Directions");

export function addSeatingRoutes(app: OpenAPIHono, players: Players, seating: Seating): void {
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
    async (c) => {
      const token = bearerToken(c);
      return c.json(
        await seating.play(await players.identify(token), token, c.req.valid("json").gameId),
        200,
      );
    },
  );

  app.openapi(
    createRoute({
      method: "post",
      path: "/api/seat",
      summary: "Get a fresh ticket for the seat that the player has, after a drop or a teleport",
      security: signedIn,
      request: jsonBody(z.object({ gameId: z.string() })),
      responses: answers(directions),
    }),
    async (c) => {
      const token = bearerToken(c);
      return c.json(
        await seating.findSeat(await players.identify(token), token, c.req.valid("json").gameId),
        200,
      );
    },
  );
}
