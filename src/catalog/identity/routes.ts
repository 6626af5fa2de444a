import { createRoute, type OpenAPIHono, z } from "@hono/zod-openapi";
import { answers, bearerToken, jsonBody, signedIn } from "../http.ts";
import type { Players } from "./players.ts";

const identity = z.object({ id: z.string(), name: z.string() }).openapi("Identity");

export function addIdentityRoutes(app: OpenAPIHono, players: Players): void {
  app.openapi(
    createRoute({
      method: "post",
      path: "/api/guests",
      summary: "Sign in as a new guest",
      request: jsonBody(z.object({ name: z.string().optional() })),
      responses: answers(z.object({ player: identity, token: z.string() })),
    }),
    async (c) => c.json(await players.signInAsGuest(c.req.valid("json").name), 200),
  );

  app.openapi(
    createRoute({
      method: "get",
      path: "/api/me",
      summary: "Who the token belongs to",
      security: signedIn,
      responses: answers(identity),
    }),
    async (c) => c.json(await players.identify(bearerToken(c)), 200),
  );

  app.openapi(
    createRoute({
      method: "patch",
      path: "/api/me",
      summary: "Change the player's name",
      security: signedIn,
      request: jsonBody(z.object({ name: z.string() })),
      responses: answers(identity),
    }),
    async (c) => {
      const { id } = await players.identify(bearerToken(c));
      return c.json(await players.rename(id, c.req.valid("json").name), 200);
    },
  );
}
