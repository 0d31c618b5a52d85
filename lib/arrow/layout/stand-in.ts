// The classes of a copy of apache-arrow that cannot be imported from here, as far as its objects reveal them.

import type * as Arrow from 'apache-arrow';

export type Library = typeof Arrow;

type Class = new (...args: unknown[]) => object;

/** The class that all others of `object` extend. Arrow's subclasses take other arguments. */
export function rootClassOf<Root>(object: object): Root {
  const parent = Object.getPrototypeOf(object);
  return parent === Object.prototype ? (object.constructor as Root) : rootClassOf(parent);
}

/**
 * A vector leads to the classes of its chunks and to `DataType`, but not to `Bool` and the other types. So those of
 * `own` are rebuilt on that `DataType`, which is what Arrow's visitors ask of a type.
 */
export function standInFor(vector: Arrow.Vector, own: Library): Library {
  const DataType = rootClassOf<Library['DataType']>(vector.type);
  const prototypeLike = (model: object): object =>
    model === own.DataType.prototype
      ? DataType.prototype
      : Object.create(prototypeLike(Object.getPrototypeOf(model)), Object.getOwnPropertyDescriptors(model));
  const rebuilt = (Model: Class): unknown => {
    function Type(...args: unknown[]): object {
      return Reflect.construct(Model, args, Type);
    }
    Type.prototype = Object.assign(prototypeLike(Model.prototype), { constructor: Type });
    return Type;
  };
  const types = Object.entries(own).filter(([, value]) => (value as Class).prototype instanceof own.DataType);
  return {
    ...own,
    ...Object.fromEntries(types.map(([name, Model]) => [name, rebuilt(Model as Class)])),
    DataType,
    Data: rootClassOf(vector.data[0]),
    Vector: rootClassOf(vector),
  };
}
