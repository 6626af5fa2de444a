export * from "../server/exports.ts";
