import { formats } from "util";

export const choices = formats();
