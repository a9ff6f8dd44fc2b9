import { useMutation, useQueryClient } from '@tanstack/react-query';

/** A write, after which every read whose path begins with `affects` is made again. It is pending until those are in. */
export function useWrite<Input = void, Result = void>(affects: string, send: (input: Input) => Promise<Result>) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: send,
    onSuccess: () => client.invalidateQueries({ predicate: ({ queryKey }) => String(queryKey[0]).startsWith(affects) }),
  });
}
