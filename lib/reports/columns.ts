import type { Column } from "./report";

export const COUNT: Column = { title: "Compounds", format: "count" };
export const INTERVAL: Column = { title: "95% interval", format: "interval" };
export const BY_FAMILY: Column = { title: "By head family", format: "interval" };

export const figure = (title: string, digits = 2): Column => ({ title, format: "decimal", digits });
