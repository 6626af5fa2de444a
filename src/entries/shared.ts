export * from "../script-api/shared.ts";
