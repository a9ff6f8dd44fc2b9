/** The name of a SocketTable's field in its `unread`. Apart from the schema, so that the agent need not load zod. */
export const partName = (field: string) =>
  field === 'instances' ? 'processes' : field.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
