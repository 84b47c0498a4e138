export const settings = {
  apiKeysEnabled: false,
  theme: "dark",
};

export function showsKeys(options) {
  return options["apiKeyEnabled"]; // expect: "apiKeysEnabled"
}
