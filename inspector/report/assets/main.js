restoreTheme();
document.body.dataset.kind = report.kind;
setUpOverview();
setUpInspector();
setUpApproval();
setUpKeys();
setUpAddress();
followAddress();
