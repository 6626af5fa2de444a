import type { Contract } from "../protocol/contract.ts";
import { type Component, type ComponentOptions, defineComponent } from "../server/define-component.ts";

/** `defineComponent`, with the contract left out of the type: a game uses a built-in through its two APIs. */
export function defineBuiltIn<C extends Contract, Api, ClientApi>(
  contract: C,
  options: ComponentOptions<C, Api, ClientApi>,
): Component<Contract, Api, ClientApi> {
  return defineComponent(contract, options) as unknown as Component<Contract, Api, ClientApi>;
}
