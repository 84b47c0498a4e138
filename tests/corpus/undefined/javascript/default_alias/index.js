export { default as Button } from "./button.js";
export const Buttons = [];
