// Starts the report. No other module changes the page when it loads.

import { setUpAddress } from "./address.js";
import { setUpApproval } from "./approval.js";
import { setUpDetails } from "./details.js";
import { setUpInspector } from "./inspector.js";
import { setUpKeys } from "./keys.js";
import { setUpLegend } from "./legend.js";
import { activateRow, followAddress, setUpNavigation } from "./navigation.js";
import { setUpOverview } from "./overview.js";
import { setUpPanes } from "./panes.js";
import { setUpPointer } from "./pointer.js";
import { setUpProbe } from "./probe.js";
import { setUpRegions } from "./regions.js";
import { report } from "./report.js";
import { setUpRows } from "./rows.js";
import { renderAlways } from "./state.js";
import { setUpSteps } from "./steps.js";
import { restoreTheme } from "./theme.js";
import { setUpTimeline } from "./timeline.js";
import { setUpTolerance } from "./tolerance.js";
import { renderSliders, setUpToolbar } from "./toolbar.js";

restoreTheme();
document.body.dataset.kind = report.kind;
setUpOverview();
setUpRows(activateRow);
setUpInspector();
setUpApproval();
setUpPointer();
setUpKeys();
setUpNavigation();

// Renderers run in the order in which they are set up. These take up room around the panes.
setUpSteps();
setUpTimeline();
setUpToolbar();
setUpLegend();
setUpDetails();
setUpTolerance();
setUpRegions();
// The panes then measure the room that is left, and fit the camera to it.
setUpPanes();
// These come last because some of them read the camera's zoom.
setUpProbe();
renderAlways(renderSliders);
setUpAddress();

followAddress();
