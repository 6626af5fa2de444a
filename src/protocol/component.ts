import type { Emitter } from "../core/signal.ts";
import type { Mirrored } from "../state/index.ts";
import type { AnswerSchema, Contract, DataArgument, EventName, MessageName, Received } from "./contract.ts";

/** A component's state, messages and events, as a client has them. */
export interface RemoteComponent<C extends Contract = Contract> {
  readonly playerId: string;
  /** Undefined while the server does not have the component. */
  readonly state: Mirrored<C["state"]> | undefined;
  /** A signal for the client's side to offer. What its handlers throw is reported like the game's own. */
  signal<Args extends unknown[] = []>(): Emitter<Args>;
  send<Name extends MessageName<C>>(name: Name, ...data: DataArgument<C["messages"][Name]>): void;
  ask<Name extends MessageName<C>>(
    name: Name,
    ...data: DataArgument<C["messages"][Name]>
  ): Promise<Received<AnswerSchema<C, Name>>>;
  on<Name extends EventName<C>>(
    name: Name,
    handler: (data: Received<C["events"][Name]>) => unknown,
  ): () => void;
}

/** As much of a component as a client needs. */
export interface ComponentFace<C extends Contract = Contract, ClientApi = RemoteComponent<C>> {
  readonly name: string;
  readonly contract: C;
  /** Makes what `place.component` gives. Without it, that is `remote` itself. */
  client?(remote: RemoteComponent<C>): ClientApi;
}

/** What a component's message or event is called on the wire. */
export function wireName(component: string, name: string): string {
  return `${component}/${name}`;
}

/** What a server's patches describe: the game's state, and that of each component that is added. */
export interface Root {
  readonly state: object;
  readonly components?: Record<string, object | undefined>;
}
