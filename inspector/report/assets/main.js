// Starts the report. No other module changes the page when it loads.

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
