// From a plain graph, in which a number is a double, to one in the narrowest lanes that give the same bits for less work.

import { RUN_ITEMS } from '../formula';
import { fitsInt32, hasIntegers, isWhole, sizeOf } from '../graph/facts';
import { Graph } from '../graph/graph';
import { byNode, type Effect, type Node, nodesBehind, settleVariance, valuesOf } from '../graph/node';
import { isMask, type Op } from '../graph/operations';
import { tableOf } from '../graph/patterns';
import { SIMPLIFICATIONS } from '../passes/rules';
import { FORMS, Form, formOf, isWholly, LANE_BYTES, typeIn } from './forms';
import { ACCESSES, type Ending, waysToStore } from './memory';
import { Plan, type Ways } from './plan';
import { QUOTIENTS } from './quotients';
import { asItIs, type Offer, type Recipe, type Way } from './recipes';
import { SATURATIONS } from './saturation';
import { SUMS } from './sums';
import { isByte, Tabulation, type Tabulator } from './tabulate';
import { WAYS } from './ways';

export const ALL_WAYS: readonly Way[] = [...WAYS, ...SATURATIONS, ...QUOTIENTS, ...ACCESSES, ...SUMS];

const WAYS_BY_OP = tableOf(ALL_WAYS);
const RULES = tableOf(SIMPLIFICATIONS);
/** These have nothing but their ways. */
const ONLY_BY_WAYS = new Set<Op>(['load', 'loadAccess', 'entry', 'exit', 'quotient', 'addend', 'toInt32', 'toFloat32']);
/** Short lanes make a lap longer, in which wider ones need more registers. So they must save at least this share of the work. */
const LEAST_GAIN = 0.15;
const MAX_OWN_TABLES = 128;
const { bits8, bits32, single, wide } = Form;

/** For a constant, or any node that its facts leave one value. */
function offersOfConstant(node: Node): Offer[] {
  const value = node.op === 'constant' ? node.value : node.facts.min + 0;
  const bits = typeof value === 'bigint' ? Number(BigInt.asIntN(32, value)) : value;
  const build: Recipe['build'] = (g, _, form) =>
    node.op === 'constant' && form === formOf(node.type)
      ? g.copy(node, [])
      : g.constant(typeIn(node, form), form <= bits32 ? bits : value);
  const recipe = { cost: 0, needs: [], build };
  return FORMS.flatMap((form): Offer[] =>
    form === single && (isMask(node.type) || node.type === 'i64') ? [] : [[form, recipe]],
  );
}

function offersFor(node: Node, plain: Graph, narrowest: Form, tabulation: Tabulation | undefined): Offer[] {
  const { op, type, facts } = node;
  if (op === 'constant' || (facts.min === facts.max && hasIntegers(facts) && type !== 'table'))
    return offersOfConstant(node);
  const offers: Offer[] = [];
  const ways = WAYS_BY_OP[op] ?? [];
  for (let i = 0; i < ways.length; i++) {
    const { forms, find, recipeFor } = ways[i];
    const match = forms[forms.length - 1] >= narrowest && find(node);
    for (let k = 0; match && k < forms.length; k++) {
      const recipe = forms[k] >= narrowest && recipeFor(match, forms[k], plain);
      if (recipe) offers.push([forms[k], recipe]);
    }
  }
  if (!ONLY_BY_WAYS.has(op)) offers.push([formOf(type), asItIs(node)]);
  return tabulation ? offers.concat(tabulation.offersFor(node)) : offers;
}

/** All plans share these. */
function waysIn(plain: Graph, nodes: readonly Node[], narrowest: Form, tabulation: Tabulation | undefined): Ways {
  const known = byNode<Offer[]>(nodes);
  return (node) => {
    known[node.id] ??= offersFor(node, plain, narrowest, tabulation);
    return known[node.id];
  };
}

function waysToAbsorb(plain: Graph, effect: Effect): Ending[] {
  const [value, mask] = effect.values;
  const ending = (form: Form, lanes = value, counts = mask, op = effect.op): Ending => ({
    cost: LANE_BYTES[form],
    needs: [
      [lanes, form],
      [counts, form === single ? bits32 : form],
    ],
    effect: { ...effect, op },
  });
  if (effect.keepsLanes) return [ending(wide)];
  if (effect.op !== 'sum')
    return [bits32, single, wide]
      .filter((form) => isWholly(value, form) && (form !== bits32 || fitsInt32(value.facts)))
      .map((form) => ending(form));
  // Zeros change no sum. One of small integers is exact in any lanes, and one of floats only in its own.
  const [counted, all] = [plain.op('select', mask, value, 0), plain.truth(true)];
  if (isWhole(value.facts) && sizeOf(value.facts) * RUN_ITEMS < 2 ** 31)
    return [ending(bits32, plain.typed('addend', 'f64', [counted], [0]), all)];
  return [...(value.facts.isFloat32 ? [{ ...ending(single, counted, all, 'wideSum'), cost: 12 }] : []), ending(wide)];
}

function waysToEnd(plain: Graph, effect: Effect): Ending[] {
  const [value] = effect.values;
  if (effect.op === 'keep') return [{ cost: 0, needs: [[value, wide]], effect }];
  if (effect.op === 'storeAt')
    return [{ cost: 0, needs: effect.values.map((each, i) => [each, i === 0 ? formOf(each.type) : bits32]), effect }];
  if (effect.op === 'fail')
    return [bits32, wide].map((form) => ({ cost: LANE_BYTES[form], needs: [[value, form]], effect }));
  if (effect.op === 'storeBits')
    return [bits8, bits32].map((form) => ({ cost: LANE_BYTES[form], needs: [[value, form]], effect }));
  return effect.op === 'store' ? waysToStore(plain, effect) : waysToAbsorb(plain, effect);
}

interface Choice {
  readonly plan: Plan;
  readonly endings: readonly Ending[];
  readonly cost: number;
}

function taken(plan: Plan, options: readonly Ending[][]): Choice {
  const costOf = ({ cost, needs }: Ending): number => needs.reduce((sum, need) => sum + plan.costOf(need), cost);
  const endings = options.map((all) => all.reduce((best, next) => (costOf(next) < costOf(best) ? next : best)));
  plan.take(endings.flatMap(({ needs }) => needs));
  return { plan, endings, cost: endings.reduce((sum, { cost }) => sum + cost, plan.cost) };
}

function choose(nodes: readonly Node[], options: readonly Ending[][], ways: Ways, allowsShorts: boolean): Choice {
  const carried = nodes.some(({ op }) => op === 'carry')
    ? new Plan(nodes, ways, allowsShorts).formsOfCarried()
    : undefined;
  const first = taken(new Plan(nodes, ways, allowsShorts, carried), options);
  // A node looks cheap to each of its users, though all but one may find a way without it.
  if (!first.plan.hasShorts || !first.plan.hasLostUsers) return first;
  const second = taken(new Plan(nodes, ways, allowsShorts, carried, first.plan), options);
  return second.cost < first.cost ? second : first;
}

/** Whether some array has narrow elements, and no loop would wait for the slowest item of a longer lap. */
function mayHaveShorts(nodes: readonly Node[], options: readonly Ending[][]): boolean {
  const isNarrow = (node: Node): boolean =>
    (node.op === 'load' || node.op === 'loadAccess' || node.op === 'entry') && sizeOf(node.facts) < 2 ** 16;
  if (nodes.some((node) => node.op === 'again' && !node.isShared)) return false;
  return (
    nodes.some(isNarrow) || options.flat().some(({ effect, needs }) => effect.op === 'store' && needs[0][1] < bits32)
  );
}

/** With a tabulator, the program may get tables of its own, which count from `firstTable` on. */
export function chooseLanes(
  plain: Graph,
  effects: readonly Effect[],
  firstTable = 0,
  tabulator?: Tabulator,
): [Effect[], Uint32Array[]] {
  const nodes = nodesBehind(valuesOf(effects));
  settleVariance(nodes);
  const tabulation = tabulator && nodes.some(isByte) ? new Tabulation(plain, nodes, firstTable, tabulator) : undefined;
  const options = effects.map((effect) => waysToEnd(plain, effect));
  const allowsShorts = mayHaveShorts(nodes, options);
  const ways = waysIn(plain, nodes, allowsShorts ? bits8 : bits32, tabulation);
  let choice = choose(nodes, options, ways, allowsShorts);
  if (choice.plan.hasShorts && choice.plan.hasLongs) {
    const long = choose(nodes, options, ways, false);
    if (choice.cost > (1 - LEAST_GAIN) * long.cost) choice = long;
  }
  const lanesOf = choice.plan.build(new Graph(RULES));
  const tables = tabulation?.tables ?? [];
  if (tables.length > MAX_OWN_TABLES) return chooseLanes(plain, effects);
  return [choice.endings.map(({ needs, effect }) => ({ ...effect, values: needs.map(lanesOf) })), tables];
}
