// Reads and writes profilers' own files, with none of the product's code, so that a page can be held against them.
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The files below `folder` whose path matches, in order. */
export function findFiles(folder, pattern) {
    return readdirSync(folder, { recursive: true })
        .filter((path) => pattern.test(path))
        .sort()
        .map((path) => join(folder, path));
}

/** Rows of cells, the header first. A comma that ends a line adds no cell. */
export function readCsv(path) {
    return readFileSync(path, 'utf8')
        .trimEnd()
        .split(/\r?\n/)
        .map((line) =>
            [...line.replace(/,$/, '').matchAll(/(?:^|,)(?:"([^"]*)"|([^,]*))/g)].map((cell) => cell[1] ?? cell[2]),
        );
}

export function readRecords(path) {
    const [header, ...rows] = readCsv(path);
    return rows.map((row) => Object.fromEntries(header.map((name, column) => [name, row[column]])));
}

/** The JSON of one section of the visualize_data.bin below `folder`. */
export function readBinSection(folder, wanted) {
    const bytes = readFileSync(findFiles(folder, /visualize_data\.bin$/)[0]);
    for (let at = 0; at < bytes.length;) {
        const [length, id, padding] = [Number(bytes.readBigUInt64LE(at)), bytes[at + 8], bytes[at + 9]];
        at += id === 1 ? 12 + 4096 : 12;
        if (id === wanted) return JSON.parse(bytes.toString('utf8', at, at + length - padding));
        at += length;
    }
    throw new Error(`${folder} has no section ${wanted}`);
}

/** Writes one launch of a made-up operator, with `spans` as its trace, into the run `folder`. */
export function writeLaunch(folder, { name, index = 0, durationUs, spans = [] }) {
    const place = join(folder, name.replace(/\W/g, '_'), String(index));
    mkdirSync(place, { recursive: true });
    writeFileSync(
        join(place, 'OpBasicInfo_20260101000000000.csv'),
        'Op Name,Op Type,Task Duration(us),Block Dim,Device Id,\n' +
            `"${name.replaceAll('"', '""')}",vector,${durationUs},8,0,\n`,
    );
    const traceEvents = spans.map((span) => ({ ph: 'X', pid: 'core0.veccore0', ...span }));
    if (spans.length) writeFileSync(join(place, 'trace.json'), JSON.stringify({ profilingType: 'op', traceEvents }));
}
