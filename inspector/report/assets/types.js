// The shapes of the data that the tool gives the page, and of what the page builds from it.

/** @typedef {number | "nan" | "inf" | "-inf"} Measure JSON has no NaN or infinity. */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {Point & Size} Box */
/**
 * @typedef {Box & {pixels: number, max_delta: Measure, worst_x: number, worst_y: number}} Region
 */
/**
 * A cause that holds in one place has a box.
 * @typedef {Partial<Box> & {kind: string, text: string, explained: number}} CauseOfAnyKind
 * @typedef {CauseOfAnyKind & {gain?: number[], offset?: number[]}} Cause
 */
/** @typedef {Box & {kind: string, text: string}} Finding */
/**
 * @typedef {{kind: string, text: string, frame?: number, group?: string, count?: number, allowed?: boolean}} Message
 */
/** @typedef {{line: string, shot?: string, frame: number, state: string}} Step */
/** @typedef {{module: string, offset: string, function?: string, file?: string, line?: number}} Call */
/** @typedef {{name: string, process_id: number, thread_id: number, stack: Call[]}} Thread */
/** @typedef {{[key: string]: any}} JsonObject A part of a result whose keys are not checked. */

/**
 * One result, as `--json` prints it. The index holds only the keys that the overview needs.
 * @typedef {object} Result
 * @property {string} name
 * @property {string} status
 * @property {boolean} passed
 * @property {string[]} [failures]
 * @property {Record<string, string>} [matrix]
 * @property {string} [reason]
 * @property {string} [error]
 * @property {string} [mode]
 * @property {Record<string, string | string[]>} [rule]
 * @property {number} [width]
 * @property {number} [height]
 * @property {Size} [actual_size]
 * @property {Size} [golden_size]
 * @property {number} [compared_pixels]
 * @property {number} [differing_pixels]
 * @property {number} [failing_pixels]
 * @property {number} [allowed_pixels]
 * @property {number} [hidden_pixels]
 * @property {number} [failing_hidden_pixels]
 * @property {Measure} [max_delta]
 * @property {Point | null} [worst]
 * @property {Region[]} [regions]
 * @property {number} [region_count]
 * @property {"noise" | "structure"} [triage]
 * @property {Finding} [structure] The finding that decided the triage.
 * @property {{name: string, frame: number}} [animation] The name has "#" for the frame's number.
 * @property {"added" | "removed" | "changed" | "renamed"} [change] Only in a run of `changes`.
 * @property {string} [renamed_from]
 * @property {string} [renamed_to]
 * @property {string} [reference] The result whose image took the place of a golden.
 * @property {Cause[]} [causes]
 * @property {boolean} [fully_explained]
 * @property {Finding[]} [findings]
 * @property {Record<string, Measure>} [driver]
 * @property {JsonObject} [metrics]
 * @property {string[]} [warnings]
 * @property {string} [golden]
 * @property {string} [mode_reason] What auto mode chose, and why.
 * @property {string} [renderer]
 * @property {string} [golden_renderer]
 * @property {string} [command]
 * @property {string} [rerun]
 * @property {string} [approve]
 * @property {string} [approve_known_wrong]
 * @property {string} [known_wrong]
 * @property {string} [confirm]
 * @property {string} [remove]
 * @property {number} [alternative]
 * @property {string} [golden_variant]
 * @property {boolean} [predates_common]
 * @property {boolean} [identical_files]
 * @property {boolean} [earlier] The result and its `variant` come from an earlier run.
 * @property {string} [variant]
 * @property {{kind: string, actual: string, golden: string}[]} [metadata]
 * @property {string} [actual_sha256]
 * @property {string} [output]
 * @property {boolean} [output_cut]
 * @property {number} [seconds]
 * @property {string} [case]
 * @property {Record<string, string>} [files]
 * @property {Step[]} [steps]
 * @property {Thread[]} [threads]
 * @property {string} [threads_problem]
 * @property {Message[]} [messages]
 * @property {JsonObject[]} [memory]
 * @property {Result & {run?: number}} [repeat]
 * @property {JsonObject} [profile]
 * @property {JsonObject[]} [budget]
 * @property {JsonObject} [explanation]
 * @property {string} [mismatch]
 * @property {boolean} [other_channels_differ] EXR channels that are not shown differ a little.
 * @property {JsonObject} [non_finite]
 * @property {string} [complaint] The first memory finding or API message that failed the result.
 * @property {boolean} [has_entry] The data folder holds an Entry for it.
 * @property {boolean} [has_images]
 */

/** @typedef {Result & {index: number}} Summary A result as the index lists it. */

/** @typedef {"approved" | "pinned" | "removed"} Decision What has been done to a result's golden. */

/**
 * A status, a triage or a change.
 * @typedef {object} Kind
 * @property {string} name
 * @property {string} label
 * @property {"bad" | "warn" | "new" | "quiet" | "good"} tone
 * @property {string} meaning What to say when nothing more is known.
 * @property {boolean} [matches] Whether the result passed by matching a golden.
 */

/**
 * What the page knows about the run before it opens any result.
 * @typedef {object} Index
 * @property {string} version
 * @property {"pair" | "trees" | "suite" | "changes" | "assertions"} kind
 * @property {string} [before] The two revisions of a run of `changes`.
 * @property {string} [after]
 * @property {boolean} passed
 * @property {Summary[]} results
 * @property {Kind[]} statuses The gravest comes first.
 * @property {number[][]} scale The colours of deltas 1, 2, 4 and so on.
 * @property {string[]} other_mode_keys The options that pixel mode refuses.
 * @property {{label: string, text: string}[]} remarks
 * @property {string} [approve_prefix]
 * @property {string} [pin_prefix]
 * @property {string} [remove_prefix]
 * @property {string} stamp It differs for every run, even if the images are the same.
 * @property {string} [variant]
 * @property {string} [error]
 * @property {number} [seconds]
 * @property {JsonObject} [shard]
 */

/** @typedef {Size & {name: string, channels: number, depth: number}} PackedPlane */
/** @typedef {{name: string, data: string}} PlanePiece */
/**
 * A whole result with its images. A plane is one image, mask or metric map.
 * @typedef {object} Entry
 * @property {Result} result
 * @property {string[]} problems
 * @property {(PackedPlane | PlanePiece)[]} planes
 * @property {number} [copy_scale] 255 or 65535 if a float image meets an integer one, and else 0.
 */
/** @typedef {Size & {depth: number, samples: Uint8Array | Uint16Array | Float32Array}} Plane */

/**
 * Two images, and which of their pixels the rule leaves out. Its size is that of their overlap.
 * @typedef {object} Comparison
 * @property {Plane} actual
 * @property {Plane} reference
 * @property {number} width
 * @property {number} height
 * @property {Plane | undefined} excluded It is not 0 where a pixel is masked or ignored.
 * @property {number} copyScale The entry's `copy_scale`.
 * @property {boolean} forgivesHidden Pixels with alpha 0 in both images do not count.
 */

/**
 * The result that the inspector shows, with its images.
 * @typedef {object} Scene
 * @property {Summary} summary
 * @property {Result} result
 * @property {Result} measured The result, or its comparison of two runs.
 * @property {string[]} problems Why an image could not be shown.
 * @property {Record<string, Plane | undefined>} planes
 * @property {number} [copy_scale]
 * @property {Plane | undefined} actual
 * @property {Plane | undefined} reference The golden, another run, or what kept changing.
 * @property {string} actualName
 * @property {string} referenceName
 * @property {Comparison | undefined} comparison
 * @property {number} width The width and height are large enough for both images.
 * @property {number} height
 * @property {number} depth Bits in a sample: 8, 16, or 32 for floats.
 */

/**
 * A picture that is coloured on demand. paint() fills `to` with the texels from (left, top) on,
 * each standing for `step` by `step` pixels.
 * @typedef {object} Layer
 * @property {string} key It changes whenever the colours would.
 * @property {number} width
 * @property {number} height
 * @property {boolean} keepsPeaks A texel shows the largest value under it, so it is never blurred.
 * @property {(to: ImageData, left: number, top: number, step: number) => void} paint
 * @property {(x: number, y: number) => string[]} describe The lines to write inside a pixel.
 */

export {};
