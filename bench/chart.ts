// Ratios as an SVG bar chart, on a logarithmic scale that starts from parity.

export interface Panel {
  readonly title: string;
  readonly bars: { readonly row: string; readonly ratio: number; readonly peer: string }[];
}

const [LABEL_WIDTH, PANEL_WIDTH, TOP, ROW_HEIGHT] = [70, 370, 62, 22];
const [PARITY, PER_DOUBLING] = [110, 36];

const text = (x: number, y: number, content: string, style = ''): string =>
  `<text x="${x}" y="${y}" ${style}>${content}</text>`;

function drawPanel({ title, bars }: Panel, left: number): string[] {
  const xOf = (ratio: number): number => Math.round(left + PARITY + PER_DOUBLING * Math.log2(ratio));
  const bottom = TOP + bars.length * ROW_HEIGHT;
  const grid = [0.25, 0.5, 1, 2, 4, 8].flatMap((ratio) => [
    `<path d="M${xOf(ratio)} ${TOP - 4}V${bottom}" stroke="${ratio === 1 ? '#555' : '#e4e4e4'}"/>`,
    text(xOf(ratio), bottom + 16, `${ratio}×`, 'text-anchor="middle" fill="#666"'),
  ]);
  const shapes = bars.flatMap(({ ratio, peer }, i) => {
    const [from, to] = [xOf(1), xOf(ratio)].sort((a, b) => a - b);
    const y = TOP + i * ROW_HEIGHT;
    return [
      `<rect x="${from}" y="${y}" width="${to - from}" height="15" fill="${ratio < 1 ? '#c8553d' : '#2a6f97'}"/>`,
      text(to + 6, y + 12, `${ratio.toFixed(2)}× <tspan fill="#666">${peer}</tspan>`, 'xml:space="preserve"'),
    ];
  });
  return [text(xOf(1), TOP - 14, title, 'font-weight="bold"'), ...grid, ...shapes];
}

export function drawChart(title: string, panels: Panel[]): string {
  const width = LABEL_WIDTH + panels.length * PANEL_WIDTH;
  const height = TOP + panels[0].bars.length * ROW_HEIGHT + 28;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-size="12">`,
    `<rect width="${width}" height="${height}" fill="white"/>`,
    text(12, 22, title, 'font-size="15"'),
    ...panels[0].bars.map(({ row }, i) => text(12, TOP + i * ROW_HEIGHT + 12, row)),
    ...panels.flatMap((panel, i) => drawPanel(panel, LABEL_WIDTH + i * PANEL_WIDTH)),
    '</svg>\n',
  ].join('\n');
}
