// Chooses the lanes of every node. A sweep forwards prices each form of each node by its cheapest way, and a sweep backwards
// takes the forms that the effects need. A node with several users is paid for by all of them in equal shares.
// A first call waits for this before V8 has optimised it, and until then, taking an array apart by a pattern is slow.

import { wrappedFacts } from '../graph/facts';
import type { Graph } from '../graph/graph';
import { type ByNode, byNode, type Node } from '../graph/node';
import { isMask } from '../graph/operations';
import { CONVERSIONS, type Conversion, FORMS, Form, formOf, isWholly, ownerOf, SHORT } from './forms';
import type { Need, Offer, Recipe } from './recipes';

export type Ways = (node: Node) => readonly Offer[];

/** How much more often a loop's body is taken to run than what is around it. */
const TURNS = 8;
/** About what one conversion to 64 bits costs. */
const WIDENING = 10;

function frequencyOf({ isUniform, isShared, depth }: Node): number {
  return isUniform ? 1 / 256 : TURNS ** Math.min(depth, 4) * (isShared ? 1 / 4 : 1);
}

/** Those of a node, and of all that have its forms. The arrays are by form. */
class Options {
  users = 0;
  /** The recipes that are taken, and need some form of it. */
  takers = 0;
  readonly costs = [Infinity, Infinity, Infinity, Infinity, Infinity];
  /** The part of each cost that conversions have. */
  readonly conversions = [-0, -0, -0, -0, -0];
  readonly steps: (Recipe | Conversion | undefined)[] = [undefined, undefined, undefined, undefined, undefined];
  /** A bit for each form that is needed. */
  needed = 0;
  readonly built: (Node | undefined)[] = [undefined, undefined, undefined, undefined, undefined];
  state: 'new' | 'met' | 'open' | 'priced' = 'new';

  constructor(readonly owner: Node) {}
}

export class Plan {
  readonly #options: ByNode<Options>;
  /** Each node comes after all that its recipes take. */
  readonly #order: Options[] = [];
  /** Up to this id, the nodes' users are all counted. */
  #counted = -1;
  /** The work of one item by the forms that are taken, and whether any of those is short, and any long. */
  cost = 0;
  hasShorts = false;
  hasLongs = false;
  /** Whether fewer recipes take some node than its price was shared among. */
  hasLostUsers = false;

  /**
   * `carried` has the one form of each carried value. Without it, each has all that hold it, for nothing. A plan that
   * has been taken `before` knows better than the graph how many will share each node.
   */
  constructor(
    nodes: readonly Node[],
    readonly ways: Ways,
    readonly allowsShorts: boolean,
    readonly carried?: ReadonlyMap<Node, Form>,
    before?: Plan,
  ) {
    this.#options = byNode(nodes);
    const all = nodes.map((node) => this.#meet(this.#optionsOf(node)));
    for (const { next } of nodes) if (next) this.#optionsOf(next).users++;
    for (const { owner, takers } of before ? before.#order : []) this.#optionsOf(owner).users = takers;
    this.#counted = nodes.at(-1)?.id ?? 0;
    for (const options of all) this.#price(options);
  }

  /** Counts a node among the users of its arguments. One that a recipe has made counts only for others of its kind. */
  #meet(options: Options): Options {
    if (options.state !== 'new') return options;
    options.state = 'met';
    const { args } = options.owner;
    for (let i = 0, count = args.length; i < count; i++) {
      if (i > 0 && args[i] === args[i - 1]) continue;
      const arg = this.#optionsOf(args[i]);
      if (arg.owner.id > this.#counted && this.#meet(arg).state === 'met') arg.users++;
    }
    return options;
  }

  #optionsOf(node: Node): Options {
    return this.#options[node.id] ?? this.#add(node);
  }

  #add(node: Node): Options {
    const owner = ownerOf(node);
    const options = owner === node ? new Options(node) : this.#optionsOf(owner);
    this.#options[node.id] = options;
    return options;
  }

  /** One user's share. */
  costOf(need: Need): number {
    const form = need[1];
    const { costs, conversions, users, state } = this.#priced(need[0]);
    if (state !== 'priced') return Infinity;
    // Not all users are likely to want the same conversion.
    return users > 1 ? (costs[form] + conversions[form] * (Math.sqrt(users) - 1)) / users : costs[form];
  }

  /** The narrowest of those that cost the same. */
  cheapestOf(node: Node, forms: readonly Form[]): Form {
    return forms.reduce((best, form) => (this.costOf([node, form]) < this.costOf([node, best]) ? form : best));
  }

  /**
   * A recipe may take a node that it has just made, which is then priced on the way. One that leads back to the node that is
   * still open has no price yet.
   */
  #priced(node: Node): Options {
    const options = this.#optionsOf(node);
    return options.state === 'priced' ? options : this.#price(options);
  }

  #offersFor(node: Node): readonly Offer[] {
    if (node.op === 'carry') return this.#formsOfCarried(node).map((form) => [form, this.#carrying(node, form)]);
    return node.op === 'loop' || node.op === 'again' ? [[formOf(node.type), this.#turning(node)]] : this.ways(node);
  }

  #price(options: Options): Options {
    if (this.#meet(options).state !== 'met') return options;
    const { owner: node, costs, conversions, steps } = options;
    const { args } = node;
    for (let i = 0, count = args.length; i < count; i++) if (this.#priced(args[i]).state !== 'priced') return options;
    options.state = 'open';
    const narrowest = this.allowsShorts ? Form.bits8 : Form.bits32;
    const frequency = frequencyOf(node);
    const offers = this.#offersFor(node);
    for (let i = 0, count = offers.length; i < count; i++) {
      const { 0: form, 1: recipe } = offers[i];
      if (form < narrowest) continue;
      const { needs } = recipe;
      const least = costs[form];
      let cost = frequency * recipe.cost;
      for (let k = 0; k < needs.length && cost < least; k++) cost += this.costOf(needs[k]);
      if (cost >= least) continue;
      costs[form] = cost;
      steps[form] = recipe;
    }
    for (let i = 0, count = CONVERSIONS.length; i < count; i++) {
      const conversion = CONVERSIONS[i];
      const { from, to } = conversion;
      if (costs[from] >= costs[to] || to < narrowest) continue;
      const cost = frequency * conversion.costFor(node);
      if (costs[from] + cost >= costs[to]) continue;
      costs[to] = costs[from] + cost;
      conversions[to] = conversions[from] + cost;
      steps[to] = conversion;
    }
    options.state = 'priced';
    this.#order.push(options);
    return options;
  }

  #formsOfCarried(node: Node): Form[] {
    if (this.carried) return [this.carried.get(node) as Form];
    const next = node.next as Node;
    return FORMS.filter(
      (form) => isWholly(node, form) && (!SHORT.includes(form) || (this.allowsShorts && next.isOfData)),
    );
  }

  /** For the next plan. This one has not counted what it costs to bring other values to 64 bits for a carried one's sake. */
  formsOfCarried(): Map<Node, Form> {
    const forms = new Map<Node, Form>();
    for (const { owner: node } of this.#order.filter(({ owner }) => owner.op === 'carry')) {
      const costOf = (form: Form): number =>
        this.costOf([node.next as Node, form]) + (form === Form.wide ? frequencyOf(node) * WIDENING : 0);
      forms.set(
        node,
        this.#formsOfCarried(node).reduce((best, form) => (costOf(form) < costOf(best) ? form : best)),
      );
    }
    return forms;
  }

  #carrying({ args: [loop, first] }: Node, form: Form): Recipe {
    return {
      cost: 0,
      needs: [
        [loop, formOf(loop.type)],
        [first, form],
      ],
      build: (g, args) => g.fresh('carry', args),
    };
  }

  /** A loop takes its masks in any form. Its end drops what only the ranges needed. */
  #turning(node: Node): Recipe {
    const masks = node.op === 'loop' ? node.args : node.args.filter((_, i) => i < 2 || i % 2 === 1);
    const formFor = (mask: Node): Form =>
      mask.op === 'loop' ? formOf(mask.type) : this.cheapestOf(mask, [Form.bits32, Form.wide]);
    return { cost: 0, needs: masks.map((mask) => [mask, formFor(mask)]), build: (g, args) => g.copy(node, args) };
  }

  /** Takes these, and all that they need. */
  take(needs: readonly Need[]): this {
    const need = (each: Need): void => {
      const options = this.#priced(each[0]);
      options.needed |= 1 << each[1];
      options.takers++;
    };
    needs.forEach(need);
    for (const [node, form] of this.carried ?? []) need([node.next as Node, form]);
    for (let i = this.#order.length; i-- > 0; ) {
      const options = this.#order[i];
      if (options.needed === 0) continue;
      const node = options.owner;
      this.hasLostUsers ||= options.takers < options.users && !node.isUniform;
      if (options.needed & (options.needed - 1)) this.#share(options);
      for (let left = options.needed, done = 0; left !== 0; left = options.needed & ~done) {
        const form = (31 - Math.clz32(left)) as Form;
        const step = options.steps[form] as Recipe | Conversion;
        done |= 1 << form;
        if ('from' in step) options.needed |= 1 << step.from;
        else step.needs.forEach(need);
        this.cost += frequencyOf(node) * ('from' in step ? step.costFor(node) : step.cost);
        if (!node.isUniform) this[form < Form.bits32 ? 'hasShorts' : 'hasLongs'] = true;
      }
    }
    return this;
  }

  /** A form that is needed anyway may give another for less than that one's own way. */
  #share({ owner: node, costs, steps, needed }: Options): void {
    const comesFrom = (form: Form, origin: Form): boolean => {
      const step = steps[form];
      return form === origin || (step !== undefined && 'from' in step && comesFrom(step.from, origin));
    };
    const spent = costs.map((cost, form) => (needed & (1 << form) ? cost : Infinity));
    const ofShared = new Map<Form, number>();
    for (const conversion of CONVERSIONS) {
      const { from, to } = conversion;
      const before = needed & (1 << from) ? 0 : (ofShared.get(from) ?? Infinity);
      const cost = before + frequencyOf(node) * conversion.costFor(node);
      if (cost >= Math.min(costs[to], ofShared.get(to) ?? Infinity) || spent[to] < costs[from] || comesFrom(from, to))
        continue;
      ofShared.set(to, cost);
      steps[to] = conversion;
    }
  }

  /** Makes all that is taken in `g`, and gives the function that finds it there. */
  build(g: Graph): (need: Need) => Node {
    const lanesOf = (need: Need): Node => {
      const options = this.#optionsOf(need[0]);
      return options.built[need[1]] ?? lanesIn(options, need[1]);
    };
    const lanesIn = ({ owner, steps, built }: Options, form: Form): Node => {
      const step = steps[form] as Recipe | Conversion;
      const lanes =
        'from' in step
          ? step.convert(g, lanesOf([owner, step.from]), owner)
          : step.build(g, step.needs.map(lanesOf), form);
      if (form === Form.bits32 && lanes.type === 'i32') lanes.learn(wrappedFacts(owner.facts));
      else if (form > Form.bits32 && !isMask(lanes.type) && isWholly(owner, form)) lanes.learn(owner.facts);
      built[form] = lanes;
      return lanes;
    };
    for (const options of this.#order) {
      const { needed, built } = options;
      for (let form = 0; needed >> form !== 0; form++)
        if (needed & (1 << form) && !built[form]) lanesIn(options, form as Form);
    }
    for (const [node, form] of this.carried ?? []) {
      if (this.#optionsOf(node).built[form]) lanesOf([node, form]).next = lanesOf([node.next as Node, form]);
    }
    return lanesOf;
  }
}
