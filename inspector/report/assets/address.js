// The address holds the filters, or the test, view and pixel, so that a link shows the same thing.

/** @param {Record<string, string | false>} values */
function fragmentOf(values) {
    const pairs = Object.entries(values).flatMap(([key, value]) => (value ? [[key, value]] : []));
    return `#${String(new URLSearchParams(pairs)).replaceAll("%2F", "/").replaceAll("%2C", ",")}`;
}

/**
 * Of a result, or with null of the overview as it is filtered now.
 * @param {Summary | null} result
 */
function addressOf(result) {
    if (result) return fragmentOf({ test: result.name, view: state.view });
    const sort = field("sort").value;
    return fragmentOf({
        search: field("search").value,
        status: statusFilter,
        backend: field("backend").value,
        sort: sort !== "worst" && sort,
        groups: !field("grouping").checked && "off",
    });
}

/** @param {Scene} scene */
function addressOfScene(scene) {
    const hasPlace = scene.width > 0 && (state.locked || state.region > 0);
    return fragmentOf({
        test: scene.summary.name,
        view: state.view,
        against: Boolean(scene.planes.other) && scene.reference !== scene.planes.other && "golden",
        pixel: hasPlace && `${state.pinned.x},${state.pinned.y}`,
        zoom: hasPlace && (camera.subject === "all" ? "fit" : formatNumber(camera.zoom, 3)),
        channel: state.channel.length === 1 && state.channel,
        exposure: state.exposure !== 0 && String(state.exposure),
        gain: state.gain !== 0 && String(state.gain),
    });
}

let addressTimer = 0;

/** Browsers refuse a page that rewrites its address on every frame, so this waits for a pause. */
function keepAddress() {
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => {
        if (opened && !state.scene) return;
        history.replaceState(null, "", state.scene ? addressOfScene(state.scene) : addressOf(null));
    }, 120);
}

/** @param {URLSearchParams} values */
function applyFilters(values) {
    const sort = values.get("sort") ?? "";
    field("search").value = values.get("search") ?? "";
    field("backend").value = values.get("backend") ?? "";
    field("sort").value = Object.hasOwn(SORT_KEYS, sort) ? sort : "worst";
    field("grouping").checked = values.get("groups") !== "off";
    statusFilter = values.get("status") ?? "";
}

/** @param {Scene} scene @param {URLSearchParams} values */
function applyPlace(scene, values) {
    const channel = values.get("channel") ?? "";
    if (Object.hasOwn(CHANNELS, channel)) update({ channel });
    for (const name of /** @type {const} */ (["exposure", "gain"]))
        if (values.has(name)) nudgeSlider(name, (Number(values.get(name)) || 0) - state[name]);
    const pixel = parsePixel(scene, values.get("pixel") ?? "");
    if (!pixel) return;
    const zoom = Number(values.get("zoom"));
    goToPixel(scene, pixel, zoom > 0 ? zoom : undefined);
    if (values.get("zoom") === "fit") frame("all");
}

async function followAddress() {
    clearTimeout(addressTimer);
    const values = new URLSearchParams(location.hash.slice(1));
    const name = values.get("test");
    const result =
        report.kind === "pair"
            ? report.results[0]
            : report.results.find((each) => each.name === name);
    if (!result) {
        if (name) announce(`This report has no result named ${name}`);
        applyFilters(values);
        return showOverview(opened);
    }
    if (!listed.length) refreshOverview();
    state.view = VIEWS.find((view) => view.id === values.get("view"))?.id ?? state.view;
    if (!(await openResult(result))) return;
    if (values.get("against") === "golden") compareWith("golden");
    if (state.scene) applyPlace(state.scene, values);
}

/**
 * Goes to a result, or with null to the overview.
 * @param {Summary | null} result
 */
function visit(result, replacesEntry = false) {
    history[replacesEntry ? "replaceState" : "pushState"](null, "", addressOf(result));
    followAddress();
}

function setUpAddress() {
    renderOnChange(
        () => [
            state.view,
            state.pinned,
            state.locked,
            state.channel,
            state.exposure,
            state.gain,
            camera.zoom,
        ],
        keepAddress,
    );
    addEventListener("hashchange", followAddress);
}
