export type Primitive = string | number | bigint;
export type Results<T> = T extends () => infer Result ? Result[] : never;
export const largest: Primitive = BigInt(1);
