export * from "../protocol/shared.ts";
