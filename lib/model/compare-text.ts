/** By code unit, for an order that need only be the same every time. It is quick, and loads no locale data into the agent. */
export const compareText = (a: string, b: string) => Number(a > b) - Number(a < b);
