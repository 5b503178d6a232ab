// The parts of the profile document that the page reads. docs/profile.md describes them.

/**
 * @typedef {"frame_ms" | "cpu_ms" | "gpu_ms"} Clock
 * @typedef {{total: number, mean: number, median: number, p95: number, p99: number, max: number,
 *     worst_frame: number}} Times
 * @typedef {{median_ms: number, bound?: string, without_raster_ms?: number}} Bound
 * @typedef {Bound & {name: string, path: string, depth: number, count: number, gpu_ms: number,
 *     self_ms: number, mean_ms: number, share: number, draws: number, primitives: number,
 *     inferred?: boolean}} Pass
 * @typedef {{call: string, group: string, index: number, stack?: string[], program?: string,
 *     primitives?: number, gpu_ms: number, share: number}} Draw
 * @typedef {{call: string, count: number, total_ms: number, mean_ms: number, gpu_ms?: number}} Call
 * @typedef {{group: string, count: number, caller?: string}} Site
 * @typedef {{call: string, per_frame: number, remedy: string, sites: Site[]}} Stall
 * @typedef {{path?: string, before_ms?: number, after_ms?: number, noise_ms?: number,
 *     change?: number, verdict: string}} Change
 * @typedef {{name: string, module?: string, samples: number, events: number,
 *     children: FlameNode[]}} FlameNode
 * @typedef {{name: string, share: number}} Share
 * @typedef {{event: string, samples: number, flame: FlameNode, threads: Share[], modules: Share[],
 *     functions: (Share & {module: string, inclusive_share: number, callers: Share[]})[],
 *     lines: {file: string, line: number, function: string, share: number}[]}} Cpu
 * @typedef {{description: string, label?: string, bytes: number, unsized?: boolean, stack: string[],
 *     growth_bytes?: number, growth_objects?: number}} GpuObject
 * @typedef {{count: number, bytes: number}} Total
 * @typedef {{bytes: number, peak_bytes: number, growth_bytes?: number, growth_objects?: number,
 *     textures: Total, buffers: Total, targets: Total, device_memory?: Total, unsized: number,
 *     largest: GpuObject[], growing: GpuObject[]}} Memory
 * @typedef {{count: number, bytes?: number, ms?: number, stack?: string[]}} Tally
 * @typedef {Tally & {driver: Tally, callers: Tally[]}} Tallies
 *
 * @typedef {object} Profile
 * @property {string[]} subject
 * @property {string} api
 * @property {string} renderer
 * @property {string} timer
 * @property {string} [group]
 * @property {number} warmup
 * @property {number} runs
 * @property {number} frames
 * @property {number} timed_frames
 * @property {number} fps
 * @property {boolean} [frames_timed_apart]
 * @property {number} draws
 * @property {number} primitives
 * @property {Times} frame_ms
 * @property {Times} cpu_ms
 * @property {Times} [gpu_ms]
 * @property {Times} [present_ms]
 * @property {{run: number[], frame: number[]} & Record<Clock, (number | null)[]>} samples
 * @property {Pass[]} passes
 * @property {Draw[]} costliest_draws
 * @property {Call[]} calls
 * @property {Stall[]} stalls
 * @property {{text: string, group: string, count: number}[]} performance_warnings
 * @property {Bound} [bottleneck]
 * @property {{passes: Change[]} & Partial<Record<Clock, Change>>} [baseline]
 * @property {Cpu} [cpu]
 * @property {Memory} [memory]
 * @property {Tallies} [heap]
 * @property {Tallies} [locks]
 * @property {Tallies} [waits]
 * @property {string[]} reasons
 * @property {string[]} warnings
 */

export {};
