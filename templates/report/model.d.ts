// The documents that src/output/html writes into a page. Null is what was not measured.

type Figure = number | null;
type Label = string | null;

/** `rows` has fewer than `total` when the list was cut. */
interface Cut<Row> {
    total: number;
    rows: Row[];
}

/** Each part's blob number: -1 if there was no room for it, and absent if the result lacks it. */
type PartNumbers = { [Name in keyof Parts]?: number };

interface Detail {
    parts: PartNumbers;
    notes: string[];
}

interface Launch extends Detail {
    index: Figure;
    device: Figure;
    value: Figure;
    /** The result has detail for it, but the page does not. */
    leftOut: boolean;
}

interface Kernel {
    name: string;
    unit: Label;
    /** The launches of which the costs of its functions and lines are the mean. */
    itemisedCount: number;
    launchCount: number;
    /** The listed lines are all of the cost, each counted once, so a share of their sum means something. */
    linesAddUp: boolean;
    parts: PartNumbers;
    launches: Launch[];
}

interface Catalog {
    backend: Label;
    mainMetric: Label;
    lineCostUnit: Label;
    /** Feature name to the line that says why it is missing. */
    gaps: Record<string, string>;
    program: Detail;
    kernels: Kernel[];
}

interface Metric {
    name: string;
    unit: Label;
    value: Figure;
    /** The hardware unit, if the metric is how busy one was. */
    pipe?: string;
    repeats?: { count: number; minimum: number; maximum: number; samples: number[] };
}

interface Core {
    block: Figure;
    unit: Label;
    timeUs: Figure;
    cycles: Figure;
    bytes: Figure;
    hitPct: Figure;
    pipes: [name: string, busyPct: number][];
}

interface MemoryPath {
    from: string;
    to: string;
    gbPerS: Figure;
    bytes: Figure;
    requests: Figure;
    peakPct: Figure;
    /** Of the first blocks. If there are any, the rates above are of the mean core, and the sums of all. */
    cores: [block: Figure, gbPerS: Figure, bytes: Figure, peakPct: Figure][];
}

interface Roofline {
    chart: Label;
    bandwidthName: Label;
    computeName: Label;
    bandwidth: Figure;
    peak: Figure;
    intensity: Figure;
    achieved: Figure;
}

interface HeatMap {
    title: string;
    unit: Label;
    rowLabels: string[];
    columnLabels: string[];
    total: number;
    values: Figure[];
}

interface OnChipBuffer {
    scope: Label;
    name: Label;
    location: Label;
    offset: Figure;
    size: Figure;
    first: Figure;
    last: Figure;
}

interface Series {
    name: string;
    unit: Label;
    stride: number;
    /** Each value holds until the next, and the times are on the timeline's clock. */
    isLevel: boolean;
    points: [timeUs: number, value: number][];
}

interface RawTable {
    title: string;
    columns: string[];
    total: number;
    cells: Label[];
}

type Stall = [reason: string, samples: number];
type SourceLine = [line: number, cost: Figure, measures: Figure[], stalls: Stall[]];
type SourceText = [firstLine: number, lines: string[]][];

interface SourceFile {
    path: string;
    cost: number;
    lines: SourceLine[];
    /** The blob of its SourceText. */
    text?: number;
    excerpt?: boolean;
}

interface Source {
    totalCost: number;
    lineCount: number;
    fileCount: number;
    columns: [name: string, unit: Label][];
    files: SourceFile[];
}

type Instruction = [
    address: Label,
    text: Label,
    pipe: Label,
    cost: Figure,
    executed: Figure,
    registers: Figure,
    stallSamples: Figure,
    topStall: Label,
    line: Figure,
    file: Figure,
];

interface Lane {
    group: string;
    name: string;
    count: number;
    /** Overlaps count once. Null when it is left to be worked out from `spans`. */
    busyUs: Figure;
    /** From the bins, since the spans came in no order. */
    isEstimated?: boolean;
    endUs: number;
    /** Four numbers a span: start, duration, and indexes into `names` and `notes`, or -1. */
    spans?: number[];
    /** One base64 digit a bin, from idle to always busy. */
    bins?: string;
}

interface Timeline {
    /** On the profiler's clock. Every other time counts from it. */
    originUs: number;
    extentUs: number;
    spanCount: number;
    lanelessCount: number;
    binCount: number;
    textsCut: boolean;
    nameCount: number;
    nameTotals: [name: string, count: number, totalUs: number][];
    lanes: Lane[];
    /** Only when it is binned. */
    longest?: [lane: number, startUs: number, durationUs: number, name: Label][];
    names?: string[];
    notes?: string[];
}

interface Parts {
    metrics: Metric[];
    measures: Metric[];
    advice: string[];
    /** The profiler's own, of one launch. */
    verdict: [text: string];
    remarks: string[];
    /** For a back end that does not tell them by launch. */
    kernelRemarks: string[];
    trend: { count: number; stride: number; steps: [lowest: Figure, highest: Figure][] };
    functions: Cut<[name: string, file: Label, calls: Figure, cost: Figure, inclusive: Figure]> & { totalCost: number };
    facts: Cut<[label: string, text: Label]>;
    cores: Cut<Core>;
    paths: Cut<MemoryPath>;
    rooflines: Cut<Roofline>;
    heatMaps: Cut<HeatMap>;
    buffers: Cut<OnChipBuffer>;
    series: Cut<Series>;
    tables: Cut<RawTable>;
    stalls: Stall[];
    source: Source;
    instructions: Cut<Instruction> & { files: string[] };
    timeline: Timeline;
    instructionTimeline: Timeline;
    provenance: { conditions: Record<string, unknown>; record: Record<string, unknown> };
}

// The script's own types.

/** What the selectors point at. A result may have no kernel, and a kernel no launch. */
interface Scope {
    kernel?: Kernel;
    launch?: Launch;
    /** The source line to open on. */
    place?: { file: string; line: number };
    /** Records in the address the line that the reader chose. */
    choosePlace?: (place: Scope['place']) => void;
}

type Child = Node | string | null | undefined | false;
type Attributes = Record<string, string | number | boolean | null | undefined>;

interface Column<Row> {
    title: string;
    /** What is sorted and searched. */
    value: (row: Row) => string | number | null;
    /** What is sorted first, if that value is text that may hold a number. */
    rank?: (row: Row) => Figure;
    /** What is shown, if not that value. */
    show?: (row: Row) => Child;
    /** Makes it a column of figures. */
    unit?: string;
    class?: string;
}
