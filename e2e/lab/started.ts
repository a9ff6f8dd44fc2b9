/** Gives `service` once `start` has succeeded. If it fails, whatever it had started is stopped. */
export async function started<T extends { stop(): Promise<void> }>(service: T, start: (service: T) => Promise<void>) {
  try {
    await start(service);
    return service;
  } catch (error) {
    await service.stop();
    throw error;
  }
}
