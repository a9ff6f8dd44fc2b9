import { once } from 'node:events';
import { connect } from 'node:http2';

/** A protobuf field of bytes: its number, its length as a varint, and the bytes. */
function field(number: number, text: string): Buffer {
  const bytes = Buffer.from(text);
  const head = [(number << 3) | 2];
  let left = bytes.length;
  for (; left > 127; left >>= 7) head.push((left & 127) | 128);
  return Buffer.concat([Buffer.from([...head, left]), bytes]);
}

/** The one gRPC call that the benchmark needs. etcd's JSON gateway would take CPU that Portlight has to share. */
export function connectToEtcd(url: string) {
  // A broken connection fails its calls.
  const session = connect(url).on('error', () => {});
  return {
    async put(key: string, value: string) {
      const frame = Buffer.concat([Buffer.alloc(5), field(1, key), field(2, value)]);
      frame.writeUInt32BE(frame.length - 5, 1);
      const call = session.request({
        ':method': 'POST',
        ':path': '/etcdserverpb.KV/Put',
        'content-type': 'application/grpc',
      });
      let outcome: Record<string, unknown> = {};
      for (const event of ['response', 'trailers']) call.on(event, (headers) => (outcome = headers));
      await once(call.end(frame).resume(), 'close');
      if (outcome['grpc-status'] !== '0') throw new Error(`etcd refused ${key}: ${JSON.stringify(outcome)}`);
    },
  };
}
