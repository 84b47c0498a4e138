import { default as button } from "./button.js";
import { Button, Buttons } from "./index.js";

export const buttons = [button, Button, ...Buttons];
