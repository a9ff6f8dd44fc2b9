type Agent = { heardAt: number; deadline: number; silent: boolean; unconfirmed?: boolean; renewTime?: string };

/**
 * Which agents are silent, by the server's clock.
 * - A node's own clock is never read: a renewal counts because it differs from the one before.
 * - Time during which the server could not see Leases is not held against an agent. One whose time runs out
 *   then is only unconfirmed: it may be alive or dead.
 */
export class Heartbeats {
  private readonly agents = new Map<string, Agent>();

  constructor(
    private readonly silentAfterMs: number,
    private readonly onChange: (node: string) => void,
  ) {}

  /** A table's write, which has no `renewTime`, counts as a heartbeat only while the node has no Lease, since someone may edit a dead agent's table. */
  heard(node: string, renewTime: string | undefined, at: number, now: number) {
    const agent = this.agents.get(node) ?? { heardAt: -Infinity, deadline: 0, silent: false };
    if (agent.renewTime && (renewTime ?? agent.renewTime) === agent.renewTime) return;
    agent.renewTime = renewTime;
    this.agents.set(node, agent);
    if (at <= agent.heardAt) return;
    if (agent.silent || agent.unconfirmed) this.onChange(node);
    const deadline = at + this.silentAfterMs;
    Object.assign(agent, { heardAt: at, deadline, silent: false, unconfirmed: agent.unconfirmed && deadline <= now });
  }

  forget(node: string) {
    this.agents.delete(node);
  }

  /** Gives every agent that was alive a full period to come back, after the server could not see Leases. */
  resetDeadlines(now: number) {
    for (const agent of this.agents.values()) agent.deadline = now + this.silentAfterMs;
  }

  expire(now: number, seesLeases: boolean) {
    for (const [node, agent] of this.agents) {
      if (agent.silent || now < agent.deadline || (agent.unconfirmed && !seesLeases)) continue;
      agent[seesLeases ? 'silent' : 'unconfirmed'] = true;
      this.onChange(node);
    }
  }

  /** Whether an agent is two thirds of the way to being silent, which by default is one missed heartbeat. */
  isOverdue(node: string, now: number): boolean {
    const agent = this.agents.get(node);
    return !agent || agent.silent || now > agent.deadline - this.silentAfterMs / 3;
  }

  /** When an unconfirmed agent was last heard from. */
  unconfirmedSince(node: string): number | undefined {
    const agent = this.agents.get(node);
    return agent?.unconfirmed ? agent.heardAt : undefined;
  }

  /** When a silent agent was last heard from. */
  silentSince(node: string): number | undefined {
    const agent = this.agents.get(node);
    return agent?.silent ? agent.heardAt : undefined;
  }
}
