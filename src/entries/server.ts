export * from "../script-api/server.ts";
