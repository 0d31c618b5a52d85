import { markerFor, type PluginOptions } from './bundled';
import { joinMaps, type SourceMap } from './maps';

interface Context {
  readonly resourcePath: string;
  getOptions(): PluginOptions;
  callback(error: null, code: string, map?: SourceMap): void;
}

export default function load(this: Context, code: string, earlier?: SourceMap): void {
  const result = markerFor('webpack', this.getOptions()).mark(code, this.resourcePath, () => earlier ?? undefined);
  if (!result) this.callback(null, code, earlier);
  else this.callback(null, result.code, earlier ? joinMaps(result.map, earlier) : result.map);
}
